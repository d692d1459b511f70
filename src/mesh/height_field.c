// The heights are sampled on a periodic grid whose sides are powers of two. Level n has a node every 2^n
// samples, which holds the largest first and second differences at that stride, or at any finer one nearby.
#include "mesh/height_field.h"

#include <stdlib.h>

enum { MAX_LEVELS = 12, ROWS_PER_TASK = 16 };
_Static_assert(HEIGHT_FIELD_MAX_SIDE == 1 << (MAX_LEVELS - 1), "the last level is one node");

typedef struct node {
    uint16_t bend, rise;
} node;

typedef struct level {
    int width, height;
    node *nodes;
} level;

// An image that does not repeat is laid out from -0.5 to 1.5, which is one period of a mirrored one.
typedef struct grid_axis {
    int samples;
    float start, samples_per_unit;
    float low, high; // beyond these, nothing changes
} grid_axis;

struct height_field {
    const texture *heights;
    grid_axis u, v;
    int level_count;
    level levels[MAX_LEVELS];
};

typedef struct building {
    const height_field *field;
    uint16_t *samples;
    int level;
} building;

static grid_axis choose_axis(int texels, texture_wrap wrap) {
    const int period = wrap == WRAP_REPEAT ? 1 : 2;
    int samples = 2;
    while (samples < texels * period && samples < HEIGHT_FIELD_MAX_SIDE) {
        samples *= 2;
    }
    const float reach = wrap == WRAP_CLAMP ? 0.75F : FLT_MAX;
    return (grid_axis){samples, period == 1 ? 0 : -0.5F, (float)samples / (float)period, 0.5F - reach,
                       0.5F + reach};
}

float height_field_depth(const height_field *field, vec2 uv) {
    return 1 - texture_lookup(field->heights, uv, 0).x;
}

static void sample_rows(void *job, size_t first, size_t end) {
    const building *work = job;
    const grid_axis u = work->field->u;
    const grid_axis v = work->field->v;
    for (int y = (int)first; y < (int)end; y++) {
        for (int x = 0; x < u.samples; x++) {
            const vec2 uv = {u.start + ((float)x + 0.5F) / u.samples_per_unit,
                             v.start + ((float)y + 0.5F) / v.samples_per_unit};
            const float depth = clamp_float(height_field_depth(work->field, uv), 0, 1);
            work->samples[y * u.samples + x] = (uint16_t)(depth * UINT16_MAX + 0.5F);
        }
    }
}

static inline size_t wrapped(const level *grid, int x, int y) {
    return ((unsigned)y & (unsigned)(grid->height - 1)) * (size_t)grid->width +
           ((unsigned)x & (unsigned)(grid->width - 1));
}

static inline node larger(node a, node b) {
    return (node){a.bend > b.bend ? a.bend : b.bend, a.rise > b.rise ? a.rise : b.rise};
}

static inline node differences(const building *work, int x, int y, int step_x, int step_y) {
    const level *grid = &work->field->levels[0];
    const int middle = work->samples[wrapped(grid, x, y)];
    const int ahead = work->samples[wrapped(grid, x + step_x, y + step_y)] - middle;
    const int behind = work->samples[wrapped(grid, x - step_x, y - step_y)] - middle;
    return (node){(uint16_t)(abs(ahead + behind) / 2), (uint16_t)max_int(abs(ahead), abs(behind))};
}

static void measure_rows(void *job, size_t first, size_t end) {
    const building *work = job;
    const level *grid = &work->field->levels[work->level];
    const int stride = 1 << work->level;
    for (int row = (int)first; row < (int)end; row++) {
        for (int column = 0; column < grid->width; column++) {
            const int x = column * stride;
            const int y = row * stride;
            node worst = larger(
                larger(differences(work, x, y, stride, 0), differences(work, x, y, 0, stride)),
                larger(differences(work, x, y, stride, stride), differences(work, x, y, stride, -stride)));
            for (int child = 0; work->level > 0 && child < 9; child++) {
                const level *finer = grid - 1;
                worst = larger(
                    worst, finer->nodes[wrapped(finer, 2 * column + child % 3 - 1, 2 * row + child / 3 - 1)]);
            }
            grid->nodes[wrapped(grid, column, row)] = worst;
        }
    }
}

static bool allocate_levels(arena *memory, height_field *field, tsr_error *error) {
    for (int n = 0; max_int(field->u.samples, field->v.samples) >> n > 0; n++) {
        level *grid = &field->levels[field->level_count++];
        grid->width = max_int(field->u.samples >> n, 1);
        grid->height = max_int(field->v.samples >> n, 1);
        grid->nodes = ARENA_NEW(memory, node, (size_t)grid->width * (size_t)grid->height, error);
        if (!grid->nodes) {
            return false;
        }
    }
    return true;
}

const height_field *height_field_create(const tsr_context *context, arena *memory, const texture *heights,
                                        tsr_error *error) {
    height_field *field = ARENA_NEW(memory, height_field, 1, error);
    if (!field) {
        return NULL;
    }
    field->heights = heights;
    field->u = choose_axis(heights->width, heights->options.wrap_u);
    field->v = choose_axis(heights->height, heights->options.wrap_v);
    arena scratch = {0};
    building work = {
        field, ARENA_NEW(&scratch, uint16_t, (size_t)field->u.samples * (size_t)field->v.samples, error), 0};
    const bool ok = work.samples && allocate_levels(memory, field, error);
    if (ok) {
        pool_run_ranges(context->workers, (size_t)field->v.samples, ROWS_PER_TASK, sample_rows, &work);
        for (; work.level < field->level_count; work.level++) {
            pool_run_ranges(context->workers, (size_t)field->levels[work.level].height, ROWS_PER_TASK,
                            measure_rows, &work);
        }
    }
    arena_free(&scratch);
    return ok ? field : NULL;
}

float height_field_span(const height_field *field, vec2 from, vec2 to) {
    const float across = (to.x - from.x) * field->u.samples_per_unit;
    const float down = (to.y - from.y) * field->v.samples_per_unit;
    return across * across + down * down;
}

static int sample_before(grid_axis axis, float coordinate) {
    return floor_to_int((clamp_float(coordinate, axis.low, axis.high) - axis.start) * axis.samples_per_unit -
                        0.5F);
}

unevenness height_field_unevenness(const height_field *field, vec2 from, vec2 to) {
    const float span = height_field_span(field, from, to);
    if (!(span > 1)) {
        return (unevenness){0, 0};
    }
    // The stride nearest to half the line's length.
    const unsigned whole_span = (unsigned)min_float(span, 0x1p30F);
    const int n = clamp_int((30 - __builtin_clz(whole_span)) / 2, 0, field->level_count - 1);
    const level *grid = &field->levels[n];
    const int x = sample_before(field->u, (from.x + to.x) / 2) >> n;
    const int y = sample_before(field->v, (from.y + to.y) / 2) >> n;
    const node worst =
        larger(larger(grid->nodes[wrapped(grid, x, y)], grid->nodes[wrapped(grid, x + 1, y)]),
               larger(grid->nodes[wrapped(grid, x, y + 1)], grid->nodes[wrapped(grid, x + 1, y + 1)]));
    return (unevenness){(float)worst.bend * (1.0F / UINT16_MAX), (float)worst.rise * (1.0F / UINT16_MAX)};
}
