// Greedy collapsing in parallel. Each round lays a grid over the mesh, and each cell of it, a region,
// collapses its own edges from a heap, cheapest first, up to a cost that is the same for all. Edges at a
// region's coast wait for the next round, whose grid is shifted.
#include "base/array.h"
#include "base/hash.h"
#include "mesh/simplify/surface.h"

#include <string.h>

enum {
    GRAIN = 16384,
    REGION_TRIANGLES = 16384, // roughly
    MAX_DIVISIONS = 24,
    COST_SHIFT = 20, // costs are counted by the high bits of their floats
    COST_BINS = 1 << (31 - COST_SHIFT),
};

typedef struct round_job {
    collapsible_mesh *shape;
    int divisions; // 0: one region
    vec3 shift;
    uint32_t region_count;
    uint32_t *regions; // by point; region_count for those that are no part of the surface
    grouping by_region;
    _Atomic uint32_t cost_counts[COST_BINS]; // of inland points
    uint32_t last_bin, candidate_count;
    uint32_t surplus; // triangles
    _Atomic uint32_t removed;
} round_job;

// Entries hold a cost's bits above a point, and are stale if that is no longer the point's cost.
typedef ARRAY(uint64_t) heap;

static uint32_t cost_bits(float cost) {
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return bits;
}

static uint64_t entry_for(const collapsible_mesh *shape, uint32_t point) {
    return (uint64_t)cost_bits(shape->points[point].cost) << 32 | point;
}

static void heap_raise(heap *queue, size_t place, uint64_t entry) {
    for (; place > 0 && queue->items[(place - 1) / 2] > entry; place = (place - 1) / 2) {
        queue->items[place] = queue->items[(place - 1) / 2];
    }
    queue->items[place] = entry;
}

static uint64_t heap_pop(heap *queue) {
    const uint64_t least = queue->items[0];
    const uint64_t last = queue->items[--queue->count];
    size_t place = 0;
    for (size_t child = 1; child < queue->count; child = 2 * place + 1) {
        child += child + 1 < queue->count && queue->items[child + 1] < queue->items[child];
        queue->items[place] = queue->items[child];
        place = child;
    }
    heap_raise(queue, place, last);
    return least;
}

static bool is_candidate(const round_job *work, uint32_t point) {
    const surface_point *at = &work->shape->points[point];
    return at->inland && at->cost != NO_COLLAPSE && cost_bits(at->cost) >> COST_SHIFT <= work->last_bin;
}

static bool enqueue(const round_job *work, heap *queue, uint32_t point, tsr_error *error) {
    if (!is_candidate(work, point)) {
        return true;
    }
    if (!ARRAY_RESERVE(*queue, queue->count + 1, error)) {
        return false;
    }
    heap_raise(queue, queue->count++, entry_for(work->shape, point));
    return true;
}

static void assign_regions(void *job, size_t first, size_t end) {
    const round_job *work = job;
    const collapsible_mesh *shape = work->shape;
    for (size_t point = first; point < end; point++) {
        if (shape->points[point].first_corner == NOWHERE) {
            work->regions[point] = work->region_count;
            continue;
        }
        const vec3 offset = vec3_subtract(shape->points[point].position, shape->original->bounds.low);
        const vec3 place = vec3_add_scaled(work->shift, offset, shape->per_size * (float)work->divisions);
        int region = 0;
        for (int axis = 0; axis < 3; axis++) {
            region = region * (work->divisions + 1) +
                     clamp_int(floor_to_int(vec3_component(place, axis)), 0, work->divisions);
        }
        work->regions[point] = (uint32_t)region;
    }
}

static bool is_inland(const round_job *work, uint32_t point) {
    const surface_corner *corners = work->shape->corners;
    for (uint32_t *link = &work->shape->points[point].first_corner; *link != NOWHERE;) {
        if (corners[*link].point == NOWHERE) {
            *link = corners[*link].sibling;
        } else if (work->regions[corners[next_corner(*link)].point] != work->regions[point] ||
                   work->regions[corners[previous_corner(*link)].point] != work->regions[point]) {
            return false;
        } else {
            link = &work->shape->corners[*link].sibling;
        }
    }
    return true;
}

static void survey_points(void *job, size_t first, size_t end) {
    round_job *work = job;
    uint32_t counts[COST_BINS] = {0};
    for (size_t i = first; i < end; i++) {
        const uint32_t point = work->by_region.members[i];
        surface_point *at = &work->shape->points[point];
        at->inland = is_inland(work, point);
        counts[cost_bits(at->cost) >> COST_SHIFT] += at->inland && at->cost != NO_COLLAPSE;
    }
    for (int bin = 0; bin < COST_BINS; bin++) {
        if (counts[bin]) {
            work->cost_counts[bin] += counts[bin];
        }
    }
}

// About half of the candidates go, each with two triangles; the rest become dearer first.
static void choose_cost(round_job *work) {
    uint32_t total = 0;
    for (int bin = 0; bin < COST_BINS; bin++) {
        total += work->cost_counts[bin];
    }
    const uint32_t wanted = (uint32_t)min_int((int)(work->surplus + total / 32), (int)(total - total / 4));
    for (work->last_bin = 0; work->last_bin < COST_BINS - 1; work->last_bin++) {
        work->candidate_count += work->cost_counts[work->last_bin];
        if (work->candidate_count >= wanted) {
            break;
        }
    }
}

// Collapses the cheapest point, or queues it again if it proves dearer than it seemed.
static bool collapse_next(const round_job *work, heap *queue, uint32_t *removed, tsr_error *error) {
    const collapsible_mesh *shape = work->shape;
    const uint64_t entry = heap_pop(queue);
    const uint32_t point = (uint32_t)entry;
    if (entry != entry_for(shape, point)) {
        return true;
    }
    collapse plan;
    const bool checked = collapse_plan(shape, point, &plan);
    shape->points[point].cost = plan.cost;
    if (!checked || !is_candidate(work, point)) {
        return true;
    }
    if (queue->count > 0 && queue->items[0] < entry_for(shape, point)) {
        return enqueue(work, queue, point, error);
    }
    float old_costs[MAX_RING];
    for (int i = 0; i < plan.leaving.count; i++) {
        old_costs[i] = shape->points[plan.leaving.next[i]].cost;
    }
    *removed += collapse_apply(shape, &plan);
    bool ok = enqueue(work, queue, plan.to, error);
    for (int i = 0; ok && i < plan.leaving.count; i++) {
        const uint32_t neighbor = plan.leaving.next[i];
        ok = neighbor == plan.to || shape->points[neighbor].cost == old_costs[i] ||
             enqueue(work, queue, neighbor, error);
    }
    return ok;
}

static bool collapse_region(void *job, size_t region, int worker, tsr_error *error) {
    (void)worker;
    round_job *work = job;
    heap queue = {0};
    bool ok = true;
    for (uint32_t i = work->by_region.starts[region]; ok && i < work->by_region.starts[region + 1]; i++) {
        ok = enqueue(work, &queue, work->by_region.members[i], error);
    }
    const uint64_t quota =
        ((uint64_t)work->surplus * queue.count + work->candidate_count - 1) / work->candidate_count;
    uint32_t removed = 0;
    while (ok && removed < quota && queue.count > 0) {
        ok = collapse_next(work, &queue, &removed, error);
    }
    work->removed += removed;
    ARRAY_FREE(queue);
    return ok;
}

static bool run_round(const tsr_context *context, round_job *work, tsr_error *error) {
    const uint32_t count = work->shape->original->vertex_count;
    const uint32_t side = (uint32_t)work->divisions + 1;
    work->region_count = side * side * side;
    pool_run_ranges(context->workers, count, GRAIN, assign_regions, work);
    arena scratch = {0};
    const keyed_items points = {.keys = work->regions, .count = count, .key_count = work->region_count + 1};
    bool ok = grouping_create(context, &scratch, points, &work->by_region, error);
    if (ok) {
        pool_run_ranges(context->workers, work->by_region.starts[work->region_count], GRAIN, survey_points,
                        work);
        choose_cost(work);
        ok = work->candidate_count == 0 ||
             pool_try(context->workers, work->region_count, collapse_region, work, error);
        work->shape->triangle_count -= work->removed;
    }
    arena_free(&scratch);
    return ok;
}

bool surface_reduce(const tsr_context *context, collapsible_mesh *shape, uint32_t target, tsr_error *error) {
    arena scratch = {0};
    uint32_t *regions = ARENA_NEW(&scratch, uint32_t, shape->original->vertex_count, error);
    bool ok = regions;
    bool divided = true;
    for (uint64_t number = 0; ok && shape->triangle_count > target; number++) {
        const int divisions = floor_to_int(sqrtf((float)shape->triangle_count / REGION_TRIANGLES));
        round_job work = {
            .shape = shape,
            .divisions = divided ? min_int(divisions, MAX_DIVISIONS) : 0,
            .shift = {hash_to_unit(hash_pair(number, 0)), hash_to_unit(hash_pair(number, 1)),
                      hash_to_unit(hash_pair(number, 2))},
            .regions = regions,
            .surplus = shape->triangle_count - target,
        };
        ok = run_round(context, &work, error);
        if (work.candidate_count == 0 && work.divisions == 0) {
            break;
        }
        // The last few collapses may all lie on coasts.
        divided = divided && work.removed > 0;
    }
    arena_free(&scratch);
    return ok;
}
