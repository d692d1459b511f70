#include "mesh/plain.h"

#include "mesh/normals.h"
#include "mesh/triangulate.h"

#include <stdlib.h>

enum {
    TASK_TRIANGLES = 32 * PATCH_TRIANGLES,
    GRAIN = 16384,
    MAX_REST_DIVISOR = 5, // with more triangles left over than this share, all go the long way
};
_Static_assert(MESH_MAX_TRIANGLES / TASK_TRIANGLES < UINT16_MAX, "a task's number fits an owner");

typedef struct vertex_sum {
    vec3 normal;
    uint32_t balance; // of neighbours ahead and behind: 0 if the faces close
} vertex_sum;

typedef struct plain_job {
    const raw_mesh *raw;
    float least_cosine;
    _Atomic uint16_t *owners; // by vertex: any one of the tasks that use it
    atomic_bool *special;     // by vertex: not plain
    vertex_sum *sums;
    uint32_t *task_starts; // into the triangles that are left over
    uint32_t *rest_triangles;
    mesh rest;    // those triangles, with a vertex for each corner
    mesh unified; // and after the long way
    mesh *draft;
} plain_job;

static bool is_special(const plain_job *work, uint32_t vertex) {
    return atomic_load_explicit(&work->special[vertex], memory_order_relaxed);
}

static void clear_vertices(void *job, size_t first, size_t end) {
    const plain_job *work = job;
    for (size_t vertex = first; vertex < end; vertex++) {
        work->sums[vertex] = (vertex_sum){0};
    }
}

static void claim_vertices(void *job, size_t first, size_t end) {
    const plain_job *work = job;
    const uint32_t *corners = work->raw->corners;
    _Atomic uint16_t *owners = work->owners;
    for (size_t corner = 3 * first; corner < 3 * end; corner++) {
        atomic_store_explicit(&owners[corners[corner]], (uint16_t)(first / TASK_TRIANGLES),
                              memory_order_relaxed);
    }
}

static uint32_t scramble(uint32_t vertex) {
    vertex *= 0x9e3779b1U;
    return vertex ^ vertex >> 15;
}

static inline void add_corner(const plain_job *work, size_t task, uint32_t vertex, vec3 normal, float weight,
                              uint32_t balance) {
    if (atomic_load_explicit(&work->owners[vertex], memory_order_relaxed) == task) {
        vertex_sum *sum = &work->sums[vertex];
        *sum = (vertex_sum){vec3_add_scaled(sum->normal, normal, weight), sum->balance + balance};
    }
}

static inline void check_corner(const plain_job *work, size_t task, uint32_t vertex, vec3 normal) {
    if (atomic_load_explicit(&work->owners[vertex], memory_order_relaxed) == task) {
        const vertex_sum *sum = &work->sums[vertex];
        const float along = vec3_dot(sum->normal, normal);
        if (sum->balance == 0 && along * fabsf(along) > work->least_cosine * work->least_cosine *
                                                            vec3_dot(sum->normal, sum->normal)) {
            return;
        }
    }
    atomic_store_explicit(&work->special[vertex], true, memory_order_relaxed);
}

// A vertex that two tasks share is special whichever owns it, so the race for owners changes nothing.
static bool sum_normals(void *job, size_t task, int worker, tsr_error *error) {
    (void)worker;
    const plain_job work = *(const plain_job *)job;
    const size_t first = task * TASK_TRIANGLES;
    const size_t count = (size_t)min_int((int)(work.raw->face_count - first), TASK_TRIANGLES);
    face_shape *faces = malloc(count * sizeof *faces);
    if (!faces) {
        return FAIL(error, "out of memory");
    }
    measure_faces(work.raw, first, count, faces);
    const uint32_t *corners = work.raw->corners + 3 * first;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = &corners[3 * i];
        const uint32_t names[3] = {scramble(at[0]), scramble(at[1]), scramble(at[2])};
        add_corner(&work, task, at[0], faces[i].normal, face_weight(&faces[i], 0), names[1] - names[2]);
        add_corner(&work, task, at[1], faces[i].normal, face_weight(&faces[i], 1), names[2] - names[0]);
        add_corner(&work, task, at[2], faces[i].normal, face_weight(&faces[i], 2), names[0] - names[1]);
    }
    for (size_t i = 0; i < count; i++) {
        check_corner(&work, task, corners[3 * i], faces[i].normal);
        check_corner(&work, task, corners[3 * i + 1], faces[i].normal);
        check_corner(&work, task, corners[3 * i + 2], faces[i].normal);
    }
    free(faces);
    return true;
}

// Each task lists its own in its own stretch of `rest_triangles`.
static void list_rest(void *job, size_t first, size_t end) {
    const plain_job work = *(const plain_job *)job;
    uint32_t count = 0;
    for (size_t triangle = first; triangle < end; triangle++) {
        const uint32_t *at = &work.raw->corners[3 * triangle];
        if (is_special(&work, at[0]) || is_special(&work, at[1]) || is_special(&work, at[2])) {
            work.rest_triangles[first + count++] = (uint32_t)triangle;
        }
    }
    work.task_starts[first / TASK_TRIANGLES] = count;
}

// The corner of the raw mesh that a task's corner of the rest stands for.
static uint32_t *raw_corner_of(const plain_job *work, size_t task, uint32_t corner) {
    const size_t triangle =
        work->rest_triangles[task * TASK_TRIANGLES + corner / 3 - work->task_starts[task]];
    return &work->raw->corners[3 * triangle + corner % 3];
}

static void copy_rest(void *job, size_t task, int worker) {
    (void)worker;
    const plain_job *work = job;
    const mesh source = raw_as_mesh(work->raw);
    for (uint32_t corner = 3 * work->task_starts[task]; corner < 3 * work->task_starts[task + 1]; corner++) {
        const mesh_vertex vertex = mesh_get_vertex(&source, *raw_corner_of(work, task, corner));
        mesh_set_vertex(&work->rest, corner, &vertex);
        work->rest.indices[corner] = corner;
    }
}

// The draft has the raw mesh's vertices, and then those that the long way made.
static void fill_draft(void *job, size_t first, size_t end) {
    const plain_job *work = job;
    const mesh source = raw_as_mesh(work->raw);
    for (size_t index = first; index < end; index++) {
        const bool own = index < source.vertex_count;
        mesh_vertex vertex = own ? mesh_get_vertex(&source, index)
                                 : mesh_get_vertex(&work->unified, index - source.vertex_count);
        if (own) {
            const vec3 sum = work->sums[index].normal;
            vertex.normal = vec3_scale(sum, 1 / (sqrtf(vec3_dot(sum, sum)) + FLT_MIN));
        }
        mesh_set_vertex(work->draft, index, &vertex);
    }
}

static void redirect_corners(void *job, size_t task, int worker) {
    (void)worker;
    const plain_job *work = job;
    for (uint32_t corner = 3 * work->task_starts[task]; corner < 3 * work->task_starts[task + 1]; corner++) {
        uint32_t *vertex = raw_corner_of(work, task, corner);
        if (is_special(work, *vertex)) {
            *vertex = work->raw->position_count + work->unified.indices[corner];
        }
    }
}

static bool find_plain(const tsr_context *context, arena *scratch, plain_job *work, size_t task_count,
                       tsr_error *error) {
    const raw_mesh *raw = work->raw;
    work->owners = ARENA_NEW(scratch, _Atomic uint16_t, raw->position_count, error);
    work->special = ARENA_NEW(scratch, atomic_bool, raw->position_count, error);
    work->sums = ARENA_NEW(scratch, vertex_sum, raw->position_count, error);
    work->task_starts = ARENA_NEW(scratch, uint32_t, task_count + 1, error);
    work->rest_triangles = ARENA_NEW(scratch, uint32_t, raw->face_count, error);
    if (!work->owners || !work->special || !work->sums || !work->task_starts || !work->rest_triangles) {
        return false;
    }
    pool_run_ranges(context->workers, raw->position_count, GRAIN, clear_vertices, work);
    pool_run_ranges(context->workers, raw->face_count, TASK_TRIANGLES, claim_vertices, work);
    if (!pool_try(context->workers, task_count, sum_normals, work, error)) {
        return false;
    }
    pool_run_ranges(context->workers, raw->face_count, TASK_TRIANGLES, list_rest, work);
    work->rest.primitive_count = (uint32_t)counts_to_starts(work->task_starts, task_count + 1);
    return true;
}

static bool unify_rest(const tsr_context *context, arena *scratch, plain_job *work, size_t task_count,
                       const vertex_recipe *recipe, tsr_error *error) {
    mesh *rest = &work->rest;
    const mesh source = raw_as_mesh(work->raw);
    rest->vertex_count = 3 * rest->primitive_count;
    rest->indices = ARENA_NEW(scratch, uint32_t, rest->vertex_count, error);
    if (!rest->indices || !mesh_allocate_vertices(scratch, rest, mesh_layout(&source), error)) {
        return false;
    }
    pool_run(context->workers, task_count, copy_rest, work);
    const raw_mesh soup = {.position_count = rest->vertex_count,
                           .positions = rest->positions,
                           .colors = rest->colors,
                           .uvs = {rest->uvs[0], rest->uvs[1]},
                           .corner_count = rest->vertex_count,
                           .corners = rest->indices,
                           .face_count = rest->primitive_count,
                           .material_count = 1};
    return unify_vertices(context, scratch, &soup, recipe, &work->unified, error);
}

bool unify_plain_vertices(const tsr_context *context, arena *memory, raw_mesh *raw,
                          const vertex_recipe *recipe, mesh *draft, tsr_error *error) {
    const size_t task_count = ((size_t)raw->face_count + TASK_TRIANGLES - 1) / TASK_TRIANGLES;
    const float crease =
        recipe->options.normals == NORMALS_AUTO ? clamp_float(recipe->options.crease_angle, 0, 120) : 120;
    plain_job work = {.raw = raw, .least_cosine = (float)cos_degrees((double)crease / 2), .draft = draft};
    arena scratch = {0};
    bool ok = find_plain(context, &scratch, &work, task_count, error);
    if (ok && work.rest.primitive_count > raw->face_count / MAX_REST_DIVISOR) {
        arena_free(&scratch);
        return unify_vertices(context, memory, raw, recipe, draft, error);
    }
    ok = ok && unify_rest(context, &scratch, &work, task_count, recipe, error);
    *draft = (mesh){.vertex_count = raw->position_count + work.unified.vertex_count,
                    .primitive_count = raw->face_count,
                    .indices = raw->corners};
    ok = ok && mesh_allocate_vertices(memory, draft, recipe->layout, error);
    if (ok) {
        pool_run_ranges(context->workers, draft->vertex_count, GRAIN, fill_draft, &work);
        pool_run(context->workers, task_count, redirect_corners, &work);
    }
    arena_free(&scratch);
    return ok;
}
