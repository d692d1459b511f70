// Equal points meet in a shared hash table that keeps the lowest index, whichever thread comes first.
//
// Near points are in the same or adjoining cells of a grid as fine as the tolerance. Each cell is reduced to
// its first point, which bounds the work however many coincide. Cells are then listed by block, so that most
// find all 26 neighbours in one short list.
#include "mesh/weld.h"

#include "base/hash.h"
#include "mesh/cluster.h"
#include "mesh/grouping.h"

#include <string.h>

enum { GRAIN = 16384, LOOK_AHEAD = 16, BLOCK_SHIFT = 3 };

typedef struct point_table {
    const vec3 *points;
    uint32_t *leaders;
    _Atomic uint32_t *slots; // 1 + a point's index; 0 is empty
    uint32_t slot_count;
} point_table;

static uint32_t hash_below(uint32_t x, uint32_t y, uint32_t z, uint32_t limit) {
    const uint64_t hash = hash_mix(((uint64_t)x << 32 | y) + z * 0x9e3779b97f4a7c15U);
    return (uint32_t)((hash >> 32) * limit >> 32);
}

static uint32_t home_slot(const point_table *table, vec3 point) {
    const vec3 no_negative_zero = vec3_add(point, vec3_splat(0));
    uint32_t bits[3];
    memcpy(bits, &no_negative_zero, sizeof bits);
    return hash_below(bits[0], bits[1], bits[2], table->slot_count);
}

// Returns the slot that holds this point or an earlier equal one.
static uint32_t insert(const point_table *table, uint32_t index, uint32_t slot) {
    const vec3 point = table->points[index];
    for (;;) {
        uint32_t held = atomic_load_explicit(&table->slots[slot], memory_order_relaxed);
        const vec3 other = held ? table->points[held - 1] : point;
        if (!vec3_equal(other, point)) {
            slot = slot + 1 < table->slot_count ? slot + 1 : 0;
        } else if ((held && held <= index) ||
                   atomic_compare_exchange_weak(&table->slots[slot], &held, index + 1)) {
            return slot;
        }
    }
}

static void clear_slots(void *job, size_t first, size_t end) {
    const point_table *table = job;
    for (size_t slot = first; slot < end; slot++) {
        atomic_init(&table->slots[slot], 0);
    }
}

static void insert_points(void *job, size_t first, size_t end) {
    const point_table table = *(const point_table *)job;
    for (size_t i = first; i < end; i++) {
        table.leaders[i] = home_slot(&table, table.points[i]);
    }
    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(&table.slots[table.leaders[i + LOOK_AHEAD < end ? i + LOOK_AHEAD : i]], 1);
        table.leaders[i] = insert(&table, (uint32_t)i, table.leaders[i]);
    }
}

static void read_leaders(void *job, size_t first, size_t end) {
    const point_table table = *(const point_table *)job;
    for (size_t i = first; i < end; i++) {
        table.leaders[i] = atomic_load_explicit(&table.slots[table.leaders[i]], memory_order_relaxed) - 1;
    }
}

bool weld_equal(const tsr_context *context, const vec3 *points, uint32_t count, uint32_t *leaders,
                tsr_error *error) {
    arena scratch = {0};
    point_table table = {.points = points, .slot_count = count + count / 2 + 1};
    table.leaders = leaders;
    table.slots = ARENA_NEW(&scratch, _Atomic uint32_t, table.slot_count, error);
    if (!table.slots) {
        return false;
    }
    // Fresh pages that are read before they are written fault twice.
    pool_run_ranges(context->workers, table.slot_count, GRAIN, clear_slots, &table);
    pool_run_ranges(context->workers, count, GRAIN, insert_points, &table);
    pool_run_ranges(context->workers, count, GRAIN, read_leaders, &table);
    arena_free(&scratch);
    return true;
}

typedef struct point_grid {
    const vec3 *points;
    uint32_t count;
    vec3 origin;
    double cell_size;
    vec3 *cells;       // whole numbers from 1
    uint32_t *leaders; // at first, the first point in the same cell
    uint32_t *links;   // for such a point, the first in the cells around it; before that, its list
    grouping lists;    // by the hash of the block; list `count` holds the points that lead no cell
} point_grid;

static float cell_along(const point_grid *grid, float coordinate, float origin) {
    return (float)(floor(((double)coordinate - (double)origin) / grid->cell_size) + 1);
}

static void find_cells(void *job, size_t first, size_t end) {
    const point_grid *grid = job;
    for (size_t i = first; i < end; i++) {
        const vec3 point = grid->points[i];
        grid->cells[i] =
            (vec3){cell_along(grid, point.x, grid->origin.x), cell_along(grid, point.y, grid->origin.y),
                   cell_along(grid, point.z, grid->origin.z)};
    }
}

static uint32_t block_of(float cell) {
    return (uint32_t)cell >> BLOCK_SHIFT;
}

static void choose_lists(void *job, size_t first, size_t end) {
    const point_grid *grid = job;
    for (size_t i = first; i < end; i++) {
        const vec3 cell = grid->cells[i];
        const uint32_t list = hash_below(block_of(cell.x), block_of(cell.y), block_of(cell.z), grid->count);
        grid->links[i] = grid->leaders[i] == i ? list : grid->count;
    }
}

static uint32_t first_adjoining(const point_grid *grid, uint32_t list, vec3 cell, uint32_t best) {
    for (uint32_t i = grid->lists.starts[list]; i < grid->lists.starts[list + 1]; i++) {
        const uint32_t other = grid->lists.members[i];
        if (other < best && vec3_largest(vec3_abs(vec3_subtract(grid->cells[other], cell))) <= 1) {
            return other;
        }
    }
    return best;
}

static void link_cells(void *job, size_t first, size_t end) {
    const point_grid *grid = job;
    for (size_t i = first; i < end; i++) {
        if (grid->leaders[i] != i) {
            continue;
        }
        const vec3 cell = grid->cells[i];
        uint32_t best = (uint32_t)i;
        for (uint32_t x = block_of(cell.x - 1); x <= block_of(cell.x + 1); x++) {
            for (uint32_t y = block_of(cell.y - 1); y <= block_of(cell.y + 1); y++) {
                for (uint32_t z = block_of(cell.z - 1); z <= block_of(cell.z + 1); z++) {
                    best = first_adjoining(grid, hash_below(x, y, z, grid->count), cell, best);
                }
            }
        }
        grid->links[i] = best;
    }
}

// A cell follows only one that stays where it is.
static void follow_links(void *job, size_t first, size_t end) {
    const point_grid *grid = job;
    for (size_t i = first; i < end; i++) {
        const uint32_t link = grid->links[grid->leaders[i]];
        if (grid->links[link] == link) {
            grid->leaders[i] = link;
        }
    }
}

static bool weld_cells(const tsr_context *context, arena *scratch, point_grid *grid, tsr_error *error) {
    pool_run_ranges(context->workers, grid->count, GRAIN, find_cells, grid);
    if (!weld_equal(context, grid->cells, grid->count, grid->leaders, error)) {
        return false;
    }
    pool_run_ranges(context->workers, grid->count, GRAIN, choose_lists, grid);
    const keyed_items listed = {.keys = grid->links, .count = grid->count, .key_count = grid->count + 1};
    if (!grouping_create(context, scratch, listed, &grid->lists, error)) {
        return false;
    }
    pool_run_ranges(context->workers, grid->count, GRAIN, link_cells, grid);
    pool_run_ranges(context->workers, grid->count, GRAIN, follow_links, grid);
    return true;
}

bool weld_near(const tsr_context *context, const vec3 *points, uint32_t count, double tolerance,
               uint32_t *leaders, tsr_error *error) {
    arena scratch = {0};
    point_grid grid = {
        .points = points,
        .count = count,
        .origin = bounds_of_points(context, points, count).low,
        .cell_size = tolerance,
        .cells = ARENA_NEW(&scratch, vec3, count, error),
        .links = ARENA_NEW(&scratch, uint32_t, count, error),
    };
    grid.leaders = leaders;
    const bool ok = grid.cells && grid.links && weld_cells(context, &scratch, &grid, error);
    arena_free(&scratch);
    return ok;
}
