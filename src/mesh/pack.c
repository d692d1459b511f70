#include "mesh/pack.h"

#include "mesh/cluster.h"
#include "mesh/grouping.h"
#include "mesh/vertex.h"

enum {
    GRAIN = 3 * 8192,
    SHARED_PART_TRIANGLES = 65536, // larger parts use all threads, one after another
};

typedef struct packing {
    const tsr_context *context;
    arena *memory;
    const mesh *draft;
    const uint32_t *starts;
    mesh *parts;
    bool ordered;
    _Atomic uint32_t *slots; // by vertex: the first corner that uses it, and later its new number
} packing;

typedef struct part_job {
    const mesh *draft;
    const uint32_t *indices;
    _Atomic uint32_t *slots;
    mesh *part;
    uint32_t *chunk_starts;
} part_job;

static void clear_slots(void *job, size_t first, size_t end) {
    const packing *work = job;
    for (size_t vertex = first; vertex < end; vertex++) {
        atomic_init(&work->slots[vertex], UINT32_MAX);
    }
}

static void claim_vertices(void *job, size_t first, size_t end) {
    const part_job work = *(const part_job *)job;
    for (size_t corner = first; corner < end; corner++) {
        _Atomic uint32_t *slot = &work.slots[work.indices[corner]];
        uint32_t held = atomic_load_explicit(slot, memory_order_relaxed);
        while (corner < held && !atomic_compare_exchange_weak(slot, &held, (uint32_t)corner)) {
        }
    }
}

// Each chunk lists the vertices that it won in its own stretch of the new indices, which is free until the
// end.
static void list_vertices(void *job, size_t first, size_t end) {
    const part_job work = *(const part_job *)job;
    uint32_t *list = work.part->indices + first;
    uint32_t count = 0;
    for (size_t corner = first; corner < end; corner++) {
        list[count] = work.indices[corner];
        count += atomic_load_explicit(&work.slots[work.indices[corner]], memory_order_relaxed) == corner;
    }
    work.chunk_starts[first / GRAIN] = count;
}

static void copy_vertices(void *job, size_t chunk, int worker) {
    (void)worker;
    const part_job work = *(const part_job *)job;
    const uint32_t *list = work.part->indices + chunk * GRAIN;
    const uint32_t first = work.chunk_starts[chunk];
    const uint32_t count = work.chunk_starts[chunk + 1] - first;
    mesh_gather_vertices(work.part, first, work.draft, list, count);
    for (uint32_t i = 0; i < count; i++) {
        atomic_store_explicit(&work.slots[list[i]], first + i, memory_order_relaxed);
    }
}

static void renumber_corners(void *job, size_t first, size_t end) {
    const part_job work = *(const part_job *)job;
    uint32_t *indices = work.part->indices;
    for (size_t corner = first; corner < end; corner++) {
        indices[corner] = atomic_load_explicit(&work.slots[work.indices[corner]], memory_order_relaxed);
    }
}

static bool move_vertices(const packing *work, part_job *job, size_t chunk_count, tsr_error *error) {
    pool *workers = work->context->workers;
    const size_t corner_count = 3 * (size_t)job->part->primitive_count;
    pool_run_ranges(workers, corner_count, GRAIN, claim_vertices, job);
    pool_run_ranges(workers, corner_count, GRAIN, list_vertices, job);
    job->part->vertex_count = (uint32_t)counts_to_starts(job->chunk_starts, chunk_count + 1);
    if (job->part->vertex_count > MESH_MAX_TRIANGLES) {
        return FAIL(error, "%u vertices are more than the limit of %d", job->part->vertex_count,
                    MESH_MAX_TRIANGLES);
    }
    if (!mesh_allocate_vertices(work->memory, job->part, mesh_layout(work->draft), error)) {
        return false;
    }
    pool_run(workers, chunk_count, copy_vertices, job);
    pool_run_ranges(workers, corner_count, GRAIN, renumber_corners, job);
    return true;
}

static uint32_t part_size(const packing *work, size_t index) {
    return work->starts[index + 1] - work->starts[index];
}

static bool pack_part(const packing *work, size_t index, tsr_error *error) {
    mesh run = *work->draft;
    run.indices += 3 * (size_t)work->starts[index];
    run.primitive_count = part_size(work, index);
    if (!work->ordered && !mesh_order_triangles(work->context, &run, error)) {
        return false;
    }
    const size_t corner_count = 3 * (size_t)run.primitive_count;
    const size_t chunk_count = (corner_count + GRAIN - 1) / GRAIN;
    mesh *part = &work->parts[index];
    *part = (mesh){.primitive_count = run.primitive_count,
                   .indices = ARENA_NEW(work->memory, uint32_t, corner_count, error)};
    arena scratch = {0};
    part_job job = {work->draft, run.indices, work->slots, part,
                    ARENA_NEW(&scratch, uint32_t, chunk_count + 1, error)};
    const bool ok = part->indices && job.chunk_starts && move_vertices(work, &job, chunk_count, error) &&
                    mesh_bound(work->context, work->memory, part, error);
    arena_free(&scratch);
    return ok;
}

static bool pack_small_part(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    return part_size(job, index) > SHARED_PART_TRIANGLES || pack_part(job, index, error);
}

static bool pack_parts(packing work, uint32_t part_count, tsr_error *error) {
    const tsr_context *context = work.context;
    arena scratch = {0};
    work.slots = ARENA_NEW(&scratch, _Atomic uint32_t, work.draft->vertex_count, error);
    if (!work.slots) {
        return false;
    }
    pool_run_ranges(context->workers, work.draft->vertex_count, GRAIN, clear_slots, &work);
    bool ok = pool_try(context->workers, part_count, pack_small_part, &work, error);
    for (uint32_t index = 0; ok && index < part_count; index++) {
        ok = part_size(&work, index) <= SHARED_PART_TRIANGLES || pack_part(&work, index, error);
    }
    arena_free(&scratch);
    return ok;
}

bool mesh_pack_parts(const tsr_context *context, arena *memory, const mesh *draft, const uint32_t *starts,
                     uint32_t part_count, mesh *parts, tsr_error *error) {
    return pack_parts((packing){context, memory, draft, starts, parts, .ordered = false}, part_count, error);
}

bool mesh_pack_ordered(const tsr_context *context, arena *memory, const mesh *draft, mesh *packed,
                       tsr_error *error) {
    const uint32_t starts[] = {0, draft->primitive_count};
    return pack_parts((packing){context, memory, draft, starts, packed, .ordered = true}, 1, error);
}

bool mesh_pack(const tsr_context *context, arena *memory, const mesh *draft, mesh *packed, tsr_error *error) {
    return mesh_pack_parts(context, memory, draft, (const uint32_t[]){0, draft->primitive_count}, 1, packed,
                           error);
}
