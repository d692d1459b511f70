#include "anim/simulation/neighbours.h"

#include "mesh/cluster.h"
#include "mesh/grouping.h"

enum { SORT_GRAIN = 8192 };

// Its square is still a float.
#define FAR_AWAY 1e18F

typedef struct sorting {
    neighbour_grid grid;
    const vec3 *places;
    uint32_t *keys;
    const uint32_t *members;
} sorting;

bool neighbours_allocate(arena *memory, size_t capacity, neighbourhood *near, tsr_error *error) {
    const size_t blocks = capacity / NEIGHBOUR_BLOCK + 1;
    const size_t padded = blocks * NEIGHBOUR_BLOCK;
    *near = (neighbourhood){.source = ARENA_NEW(memory, uint32_t, padded, error),
                            .places = ARENA_NEW(memory, vec3, padded, error),
                            .pressed = ARENA_NEW(memory, vec4, padded, error),
                            .velocities = ARENA_NEW(memory, vec3, padded, error),
                            .lists = ARENA_NEW(memory, int32_t, padded * MAX_NEIGHBOURS, error),
                            .rows = ARENA_NEW(memory, uint8_t, blocks, error)};
    return near->source && near->places && near->pressed && near->velocities && near->lists && near->rows;
}

// With 3 or more cells a turn, and the table three layers long, no two of the cells around a particle share
// an entry.
static void shape_grid(neighbour_grid *grid, box bounds, size_t count) {
    grid->size = 64;
    while (grid->size < 2 * count) {
        grid->size *= 2;
    }
    const float most = sqrtf((float)grid->size / 3);
    const vec3 extent = box_size(bounds);
    grid->strides[0] = (uint32_t)clamp_float(extent.x + 3, 3, most);
    grid->strides[1] = grid->strides[0] * (uint32_t)clamp_float(extent.z + 3, 3, most);
}

static void find_cells(void *job, size_t first, size_t end) {
    const sorting *sort = job;
    const uint32_t *strides = sort->grid.strides;
    for (size_t i = first; i < end; i++) {
        const vec3 place = sort->places[i];
        sort->keys[i] = ((uint32_t)floor_to_int(place.x) + (uint32_t)floor_to_int(place.z) * strides[0] +
                         (uint32_t)floor_to_int(place.y) * strides[1]) &
                        (sort->grid.size - 1);
    }
}

static void put_in_order(void *job, size_t first, size_t end) {
    const sorting *sort = job;
    for (size_t i = first; i < end; i++) {
        const vec3 place = sort->places[sort->members[i]];
        sort->grid.near->source[i] = sort->members[i];
        sort->grid.near->places[i] = place;
        for (int axis = 0; axis < 3; axis++) {
            sort->grid.coordinates[axis][i] = vec3_component(place, axis);
        }
    }
}

bool neighbours_find(const tsr_context *context, const vec3 *places, size_t count, neighbourhood *near,
                     tsr_error *error) {
    near->count = count;
    near->places[count] = (vec3){FAR_AWAY, 0, 0};
    neighbour_press(near, count, 0);
    arena scratch = {0};
    sorting sort = {.grid.near = near, .places = places, .keys = ARENA_NEW(&scratch, uint32_t, count, error)};
    float *coordinates = ARENA_NEW(&scratch, float, 3 * count, error);
    grouping cells;
    bool done = sort.keys && coordinates;
    if (done) {
        shape_grid(&sort.grid, bounds_of_points(context, places, count), count);
        pool_run_ranges(context->workers, count, SORT_GRAIN, find_cells, &sort);
        const keyed_items items = {.keys = sort.keys, .count = (uint32_t)count, .key_count = sort.grid.size};
        done = grouping_create(context, &scratch, items, &cells, error);
    }
    if (done) {
        for (size_t axis = 0; axis < 3; axis++) {
            sort.grid.coordinates[axis] = coordinates + axis * count;
        }
        sort.grid.keys = sort.keys;
        sort.grid.starts = cells.starts;
        sort.members = cells.members;
        pool_run_ranges(context->workers, count, SORT_GRAIN, put_in_order, &sort);
        pool_run_ranges(context->workers, count, NEIGHBOUR_GRAIN, KERNEL_FOR(context->isa, list_neighbours),
                        &sort.grid);
    }
    arena_free(&scratch);
    return done;
}

void neighbours_sum(const tsr_context *context, const neighbourhood *near, sum_kind kind,
                    neighbour_visit *visit, void *job) {
    pool_run_ranges(context->workers, near->count, NEIGHBOUR_GRAIN, KERNEL_FOR(context->isa, sum_neighbours),
                    &(summing){near, kind, visit, job});
}
