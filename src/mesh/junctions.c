#include "mesh/junctions.h"

#include "mesh/weld.h"

enum { GRAIN = 8192, DETAIL_TOLERANCES = 16 };

typedef struct gap_job {
    junctions *joined;
    vec3 *positions;
    double tolerance;
    bool *loose;            // by point
    uint32_t *chunk_starts; // into the lists below
    uint32_t *loose_points;
    vec3 *loose_positions;
    uint32_t *leaders;
    uint32_t *targets; // by point: 1 + the point that it moves to, or 0
    atomic_bool moved;
} gap_job;

static bool list_corners(const tsr_context *context, arena *memory, junctions *joined, tsr_error *error) {
    const keyed_items corners = {joined->indices, joined->points, joined->corner_count, joined->vertex_count};
    return grouping_create(context, memory, corners, &joined->corners, error);
}

bool junctions_find(const tsr_context *context, arena *memory, const vec3 *positions, junctions *joined,
                    tsr_error *error) {
    joined->points = ARENA_NEW(memory, uint32_t, joined->vertex_count, error);
    return joined->points && weld_equal(context, positions, joined->vertex_count, joined->points, error) &&
           list_corners(context, memory, joined, error);
}

// In a closed fan each neighbour comes next as often as it comes before.
static bool is_open(const junctions *joined, size_t point) {
    uint64_t balance = 0;
    for (uint32_t i = joined->corners.starts[point]; i < joined->corners.starts[point + 1]; i++) {
        const uint32_t corner = joined->corners.members[i];
        const uint64_t next = junctions_point(joined, next_corner(corner));
        const uint64_t previous = junctions_point(joined, previous_corner(corner));
        balance += next * next * next - previous * previous * previous;
    }
    return balance != 0;
}

static bool has_long_edge(const gap_job *work, size_t point) {
    const junctions *joined = work->joined;
    for (uint32_t i = joined->corners.starts[point]; i < joined->corners.starts[point + 1]; i++) {
        const uint32_t corner = joined->corners.members[i];
        const vec3 next = work->positions[joined->indices[next_corner(corner)]];
        const vec3 previous = work->positions[joined->indices[previous_corner(corner)]];
        const float longer = max_float(vec3_length(vec3_subtract(next, work->positions[point])),
                                       vec3_length(vec3_subtract(previous, work->positions[point])));
        if ((double)longer > DETAIL_TOLERANCES * work->tolerance) {
            return true;
        }
    }
    return false;
}

static void mark_loose(void *job, size_t first, size_t end) {
    const gap_job *work = job;
    uint32_t count = 0;
    for (size_t point = first; point < end; point++) {
        work->loose[point] = is_open(work->joined, point) && has_long_edge(work, point);
        count += work->loose[point];
    }
    work->chunk_starts[first / GRAIN] = count;
}

static void list_loose(void *job, size_t first, size_t end) {
    const gap_job *work = job;
    uint32_t place = work->chunk_starts[first / GRAIN];
    for (size_t point = first; point < end; point++) {
        if (work->loose[point]) {
            work->loose_points[place] = (uint32_t)point;
            work->loose_positions[place++] = work->positions[point];
        }
    }
}

static void set_targets(void *job, size_t first, size_t end) {
    gap_job *work = job;
    for (size_t i = first; i < end; i++) {
        if (work->leaders[i] != i) {
            work->targets[work->loose_points[i]] = work->loose_points[work->leaders[i]] + 1;
            atomic_store_explicit(&work->moved, true, memory_order_relaxed);
        }
    }
}

static void move_vertices(void *job, size_t first, size_t end) {
    const gap_job *work = job;
    for (size_t vertex = first; vertex < end; vertex++) {
        const uint32_t target = work->targets[work->joined->points[vertex]];
        if (target) {
            work->joined->points[vertex] = target - 1;
            work->positions[vertex] = work->positions[target - 1];
        }
    }
}

static bool find_targets(const tsr_context *context, arena *scratch, gap_job *work, tsr_error *error) {
    const uint32_t vertex_count = work->joined->vertex_count;
    const size_t chunk_count = vertex_count / GRAIN + 1;
    work->loose = ARENA_NEW(scratch, bool, vertex_count, error);
    work->chunk_starts = ARENA_NEW(scratch, uint32_t, chunk_count, error);
    if (!work->loose || !work->chunk_starts) {
        return false;
    }
    pool_run_ranges(context->workers, vertex_count, GRAIN, mark_loose, work);
    const uint32_t count = (uint32_t)counts_to_starts(work->chunk_starts, chunk_count);
    if (count == 0) {
        return true;
    }
    work->loose_points = ARENA_NEW(scratch, uint32_t, count, error);
    work->loose_positions = ARENA_NEW(scratch, vec3, count, error);
    work->leaders = ARENA_NEW(scratch, uint32_t, count, error);
    work->targets = ARENA_NEW(scratch, uint32_t, vertex_count, error);
    if (!work->loose_points || !work->loose_positions || !work->leaders || !work->targets) {
        return false;
    }
    pool_run_ranges(context->workers, vertex_count, GRAIN, list_loose, work);
    if (!weld_near(context, work->loose_positions, count, work->tolerance, work->leaders, error)) {
        return false;
    }
    pool_run_ranges(context->workers, count, GRAIN, set_targets, work);
    return true;
}

bool junctions_close_gaps(const tsr_context *context, arena *memory, vec3 *positions, double tolerance,
                          junctions *joined, tsr_error *error) {
    gap_job work = {.joined = joined, .positions = positions, .tolerance = tolerance};
    arena scratch = {0};
    bool ok = find_targets(context, &scratch, &work, error);
    if (ok && work.moved) {
        pool_run_ranges(context->workers, joined->vertex_count, GRAIN, move_vertices, &work);
        grouping_release(memory, &joined->corners);
        ok = list_corners(context, memory, joined, error);
    }
    arena_free(&scratch);
    return ok;
}
