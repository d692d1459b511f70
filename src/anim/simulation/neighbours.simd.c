// In the sums a lane is a particle, so each adds up its neighbours in the order of its list. The far point
// adds exactly nothing.
#include "anim/simulation/neighbours.h"

#include "base/wide_vector.h"

// Past this many particles in the cells around one, only a sample of them is looked at.
enum { MAX_CANDIDATES = 512 };

// The particles in the 27 cells around one: nine rows, each of which may run over the table's end.
typedef struct candidates {
    struct {
        uint32_t first, end;
    } runs[18];
    int run_count;
    uint32_t total;
} candidates;

static void add_run(candidates *around, uint32_t first, uint32_t end) {
    around->runs[around->run_count].first = first;
    around->runs[around->run_count].end = end;
    around->run_count += end > first;
    around->total += end - first;
}

static void find_candidates(const neighbour_grid *grid, uint32_t key, candidates *around) {
    around->run_count = 0;
    around->total = 0;
    for (uint32_t row = 0; row < 9; row++) {
        const uint32_t first =
            (key - 1 + (row % 3 - 1) * grid->strides[0] + (row / 3 - 1) * grid->strides[1]) &
            (grid->size - 1);
        if (first + 3 <= grid->size) {
            add_run(around, grid->starts[first], grid->starts[first + 3]);
        } else {
            add_run(around, grid->starts[first], grid->starts[grid->size]);
            add_run(around, 0, grid->starts[first + 3 - grid->size]);
        }
    }
}

static int test_all(const neighbour_grid *grid, const candidates *around, vec3 place, int32_t *found) {
    int count = 0;
    for (int run = 0; run < around->run_count; run++) {
        for (uint32_t at = around->runs[run].first; at < around->runs[run].end; at += LANES) {
            const wide_vec3 other = {wide_load(grid->coordinates[0] + at),
                                     wide_load(grid->coordinates[1] + at),
                                     wide_load(grid->coordinates[2] + at)};
            const wide_vec3 apart = wide3_subtract(wide3_splat(place), other);
            const wide_mask close = wide_less(wide3_dot(apart, apart), wide_splat(1)) &
                                    wide_first_lanes((int)(around->runs[run].end - at));
            wide_int_store(found + count, wide_pack(close, wide_lane_numbers() + (int32_t)at));
            count += __builtin_popcount(wide_bits(close));
        }
    }
    return count;
}

static int test_sample(const neighbour_grid *grid, const candidates *around, size_t particle,
                       int32_t *found) {
    const uint32_t stride = around->total / MAX_CANDIDATES + 1;
    uint32_t skip = (uint32_t)particle % stride;
    int count = 0;
    for (int run = 0; run < around->run_count; run++) {
        uint32_t at = around->runs[run].first + skip;
        for (; at < around->runs[run].end; at += stride) {
            const vec3 apart = vec3_subtract(grid->near->places[particle], grid->near->places[at]);
            found[count] = (int32_t)at;
            count += vec3_dot(apart, apart) < 1;
        }
        skip = at - around->runs[run].end;
    }
    return count;
}

// Writes one column of a block's lists, and returns its length.
static int list_particle(const neighbour_grid *grid, const candidates *around, size_t particle,
                         int32_t *column) {
    int32_t found[MAX_CANDIDATES + LANES];
    const int count = around->total <= MAX_CANDIDATES
                          ? test_all(grid, around, grid->near->places[particle], found)
                          : test_sample(grid, around, particle, found);
    for (int row = 0; count > MAX_NEIGHBOURS && row < MAX_NEIGHBOURS; row++) {
        found[row] = found[(row * count + (int)(particle % (size_t)count)) / MAX_NEIGHBOURS];
    }
    const int kept = min_int(count, MAX_NEIGHBOURS);
    for (int row = 0; row < kept; row++) {
        column[row * NEIGHBOUR_BLOCK] = found[row];
    }
    return kept;
}

void KERNEL(list_neighbours)(void *job, size_t first, size_t end) {
    const neighbour_grid *grid = job;
    const neighbourhood *near = grid->near;
    candidates around = {0};
    uint32_t key = UINT32_MAX;
    for (size_t block = first; block < end; block += NEIGHBOUR_BLOCK) {
        int32_t *lists = near->lists + block * MAX_NEIGHBOURS;
        int32_t lengths[NEIGHBOUR_BLOCK] = {0};
        int rows = 0;
        for (size_t lane = 0; lane < NEIGHBOUR_BLOCK && block + lane < end; lane++) {
            if (key != grid->keys[near->source[block + lane]]) {
                key = grid->keys[near->source[block + lane]];
                find_candidates(grid, key, &around);
            }
            lengths[lane] = list_particle(grid, &around, block + lane, lists + lane);
            rows = max_int(rows, lengths[lane]);
        }
        near->rows[block / NEIGHBOUR_BLOCK] = (uint8_t)rows;
        for (int at = 0; at < rows * NEIGHBOUR_BLOCK; at += LANES) {
            const wide_mask used = wide_int_less(wide_int_splat(at / NEIGHBOUR_BLOCK),
                                                 wide_int_load(lengths + at % NEIGHBOUR_BLOCK));
            wide_int_store(lists + at, wide_int_select(used, wide_int_load(lists + at),
                                                       wide_int_splat((int32_t)near->count)));
        }
    }
}

WIDE_INLINE wide_vec3 gather_places(const neighbourhood *near, sum_kind kind, wide_int index,
                                    wide_float *pressure) {
    if (kind != SUM_PRESSURES) {
        return wide3_gather(near->places, index);
    }
    wide_float columns[4];
    wide_gather_rows(&near->pressed->x, index * 4, columns);
    *pressure = columns[3];
    return (wide_vec3){columns[0], columns[1], columns[2]};
}

WIDE_INLINE void sum_lanes(const summing *work, sum_kind kind, size_t first) {
    const neighbourhood *near = work->near;
    wide_float own_pressure = {0};
    const wide_vec3 own = gather_places(near, kind, wide_lane_numbers() + (int32_t)first, &own_pressure);
    const size_t block = first / NEIGHBOUR_BLOCK;
    const int32_t *list = near->lists + block * NEIGHBOUR_BLOCK * MAX_NEIGHBOURS + first % NEIGHBOUR_BLOCK;
    wide_vec3 vector = {0};
    wide_float weights = {0};
    wide_float squares = {0};
    for (int row = 0; row < near->rows[block]; row++, list += NEIGHBOUR_BLOCK) {
        wide_float pressure = {0};
        const wide_vec3 apart =
            wide3_subtract(own, gather_places(near, kind, wide_int_load(list), &pressure));
        const wide_float square = wide_min(wide3_dot(apart, apart), wide_splat(1));
        const wide_float weight = (1.0F - square) * (1.0F - square) * (1.0F - square);
        const wide_float distance = wide_sqrt(square);
        const wide_float push = (1.0F - distance) * (1.0F - distance) / wide_at_least(distance, 1e-6F);
        if (kind == SUM_VELOCITIES) {
            vector = wide3_add_scaled(vector, wide3_gather(near->velocities, wide_int_load(list)), weight);
            weights += weight;
        } else if (kind == SUM_PRESSURES) {
            vector = wide3_add_scaled(vector, apart, push * (own_pressure + pressure));
        } else {
            vector = wide3_add_scaled(vector, apart, push);
            weights += weight;
            squares += push * push * square;
        }
    }
    weights = wide_at_least(weights, 1); // a sample may lack the particle itself
    vector = kind == SUM_VELOCITIES ? wide3_scale(vector, 1.0F / weights) : vector;
    for (int lane = 0; lane < LANES && first + (size_t)lane < near->count; lane++) {
        work->visit(work->job, first + (size_t)lane,
                    &(neighbour_sum){wide3_lane(vector, lane), squares[lane], weights[lane]});
    }
}

// Each call has its kind as a constant, so that its loop does only what that needs.
void KERNEL(sum_neighbours)(void *job, size_t first, size_t end) {
    const summing *work = job;
    for (; first < end; first += LANES) {
        if (work->kind == SUM_CROWDING) {
            sum_lanes(work, SUM_CROWDING, first);
        } else if (work->kind == SUM_PRESSURES) {
            sum_lanes(work, SUM_PRESSURES, first);
        } else {
            sum_lanes(work, SUM_VELOCITIES, first);
        }
    }
}
