// A radix sort along a Morton curve, from the top digit, in place. Each run gets a grid over its own bounds,
// so a few stray points cost one level and not the whole resolution.
#include "mesh/cloud.h"

enum { MOST_BITS = 4, MOST_CELLS = 1 << 3 * MOST_BITS, MOST_LEVELS = 8, PATCHES_A_TASK = 32 };

typedef struct cloud_grid {
    vec3 low;
    float cells_per_unit, last_cell;
    uint32_t cell_count;
} cloud_grid;

// Cubic cells, of which a solid cloud would fill each with some points. Halves cannot overflow.
static cloud_grid grid_over(box bounds, size_t count) {
    int bits = 1;
    while (bits < MOST_BITS && count >> 3 * bits > CLUSTER_POINTS / 8) {
        bits++;
    }
    const vec3 low = vec3_scale(bounds.low, 0.5F);
    const float side = vec3_largest(vec3_subtract(vec3_scale(bounds.high, 0.5F), low));
    return (cloud_grid){low, (float)(1 << bits) / side, (float)((1 << bits) - 1), 1U << 3 * bits};
}

static inline uint32_t cell_of(const cloud_grid *grid, vec3 point) {
    static const uint16_t SPREAD[1 << MOST_BITS] = {0,     01,    010,   011,   0100,  0101,  0110,  0111,
                                                    01000, 01001, 01010, 01011, 01100, 01101, 01110, 01111};
    const vec3 place = vec3_scale(vec3_subtract(vec3_scale(point, 0.5F), grid->low), grid->cells_per_unit);
    return SPREAD[(int)clamp_float(place.x, 0, grid->last_cell)] |
           (uint32_t)SPREAD[(int)clamp_float(place.y, 0, grid->last_cell)] << 1 |
           (uint32_t)SPREAD[(int)clamp_float(place.z, 0, grid->last_cell)] << 2;
}

static box bound_run(const vec3 *positions, const uint32_t *indices, size_t count) {
    box bounds = box_empty();
    for (size_t i = 0; i < count; i++) {
        bounds = box_include(bounds, positions[indices[i]]);
    }
    return bounds;
}

// Cell n runs from starts[n] to starts[n + 1].
static void find_starts(const cloud_grid *grid, const vec3 *positions, const uint32_t *indices, size_t count,
                        uint32_t *starts) {
    for (uint32_t cell = 0; cell <= grid->cell_count; cell++) {
        starts[cell] = 0;
    }
    for (size_t i = 0; i < count; i++) {
        starts[cell_of(grid, positions[indices[i]]) + 1]++;
    }
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        starts[cell + 1] += starts[cell];
    }
}

// McIlroy, Bostic and McIlroy's American flag sort (1993): each swap puts one point into its cell.
static void swap_into_cells(const cloud_grid *grid, const vec3 *positions, uint32_t *indices,
                            const uint32_t *starts) {
    uint32_t filled[MOST_CELLS];
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        filled[cell] = starts[cell];
    }
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        while (filled[cell] < starts[cell + 1]) {
            const uint32_t point = indices[filled[cell]];
            uint32_t *place = &filled[cell_of(grid, positions[point])];
            indices[filled[cell]] = indices[*place];
            indices[(*place)++] = point;
        }
    }
}

static void sort_run(const vec3 *positions, uint32_t *indices, size_t count, int level) {
    if (count <= CLUSTER_POINTS || level == MOST_LEVELS) {
        return;
    }
    const cloud_grid grid = grid_over(bound_run(positions, indices, count), count);
    if (!isfinite(grid.cells_per_unit)) {
        return;
    }
    uint32_t starts[MOST_CELLS + 1];
    find_starts(&grid, positions, indices, count, starts);
    swap_into_cells(&grid, positions, indices, starts);
    for (uint32_t cell = 0; cell < grid.cell_count; cell++) {
        sort_run(positions, indices + starts[cell], starts[cell + 1] - starts[cell], level + 1);
    }
}

typedef struct cloud_sort {
    const mesh *cloud;
    uint32_t starts[MOST_CELLS + 2];
} cloud_sort;

static void sort_cell(void *job, size_t cell, int worker) {
    (void)worker;
    const cloud_sort *sort = job;
    sort_run(sort->cloud->positions, sort->cloud->indices + sort->starts[cell],
             sort->starts[cell + 1] - sort->starts[cell], 1);
}

// The top level needs no swaps, since every vertex is a point. Filling a cell moves its start to its end.
bool cloud_cluster(const tsr_context *context, arena *memory, mesh *cloud, tsr_error *error) {
    if (cloud->primitive_count < CLOUD_LEAST_POINTS) {
        return true;
    }
    cloud_sort sort = {.cloud = cloud};
    const cloud_grid grid = grid_over(cloud->bounds, cloud->primitive_count);
    find_starts(&grid, cloud->positions, cloud->indices, cloud->primitive_count, sort.starts + 1);
    for (uint32_t point = 0; point < cloud->primitive_count; point++) {
        cloud->indices[sort.starts[1 + cell_of(&grid, cloud->positions[point])]++] = point;
    }
    pool_run(context->workers, grid.cell_count, sort_cell, &sort);
    return cloud_bound(context, memory, cloud, error);
}

static void bound_patches(void *job, size_t first, size_t end) {
    const mesh *cloud = job;
    for (size_t index = first; index < end; index++) {
        mesh_patch *patch = &cloud->patches[index];
        patch->bounds = box_empty();
        size_t point = index * PATCH_POINTS;
        for (int slot = 0; slot < PATCH_CLUSTERS && point < cloud->primitive_count;
             slot++, point += CLUSTER_POINTS) {
            const box bounds =
                bound_run(cloud->positions, cloud->indices + point,
                          (size_t)min_int((int)(cloud->primitive_count - point), CLUSTER_POINTS));
            mesh_patch_set_cluster(patch, slot, bounds);
            patch->bounds = box_union(patch->bounds, bounds);
        }
    }
}

bool cloud_bound(const tsr_context *context, arena *memory, mesh *cloud, tsr_error *error) {
    cloud->patches = ARENA_NEW(memory, mesh_patch, cloud_patch_count(cloud), error);
    if (cloud->patches) {
        pool_run_ranges(context->workers, cloud_patch_count(cloud), PATCHES_A_TASK, bound_patches, cloud);
    }
    return cloud->patches != NULL;
}
