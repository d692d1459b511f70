// Triangles are set up one a lane. Tiny ones stay so to find their samples, and the others are drawn one at a
// time with a pixel in each lane.
//
// An edge's value at a point is a * (x - x0) + b * (y - y0), in subpixels squared, and is not negative
// inside. Whole-pixel steps never change its low 8 bits, so they are shifted away, once for each sample.
//
// Why 32 bits are enough: within the guard band |a|, |b| <= 2^23. Samples are under 64 pixels from the tile's
// first, so across a tile a shifted value moves by less than 127 * 2^23 = 2^30 - 2^23. One that starts beyond
// +-2^30 therefore keeps its sign, and is replaced by +-2^30; either way it stays within +-2^31.
#include "raster/cover.simd.h"

#include "raster/clip.h"

_Static_assert(2 * GUARD_BAND * SUBPIXELS <= 1 << 23 && TILE_SIDE <= 64, "edge values must fit in 32 bits");

typedef struct triangle_setup {
    wide_int left, top, right, bottom; // pixels in the tile
    wide_int a[3], b[3];
    wide_int c[MAX_SAMPLES][3]; // each edge's shifted value at each sample of the tile's first pixel
    wide_int c_most[3];         // the largest over the samples
    wide_float slope_x, slope_y;
    wide_float start[MAX_SAMPLES], start_center; // nearness in the tile's first pixel
    wide_float least, most;                      // of the corners' nearness: slivers overshoot both
    wide_int id;
} triangle_setup;

typedef enum cover_mode { COVER_NEARNESS, COVER_ONE_SAMPLE, COVER_SAMPLES, COVER_FILTERED } cover_mode;

// a * x + b * y modulo 2^32.
WIDE_INLINE wide_uint wrapped_dot(wide_int a, wide_int x, wide_int b, wide_int y) {
    return (wide_uint)a * (wide_uint)x + (wide_uint)b * (wide_uint)y;
}

WIDE_INLINE wide_float estimated_dot(wide_int a, wide_int x, wide_int b, wide_int y) {
    return wide_from_int(a) * wide_from_int(x) + wide_from_int(b) * wide_from_int(y);
}

// Where an estimate of a sum is this small, the sum's low 32 bits are the whole of it.
WIDE_INLINE wide_mask fits_in_word(wide_float estimate) {
    return wide_less(wide_abs(estimate), wide_splat(0x1p30F));
}

WIDE_INLINE wide_mask bound(triangle_setup *setup, const raster_tile *tile, const screen_triangles *t) {
    const int reach = tile->samples->reach * (SUBPIXELS / SAMPLE_GRID);
    const wide_int left = wide_int_min(t->x[0], wide_int_min(t->x[1], t->x[2])) + (SUBPIXELS - 1 - reach);
    const wide_int top = wide_int_min(t->y[0], wide_int_min(t->y[1], t->y[2])) + (SUBPIXELS - 1 - reach);
    const wide_int right = wide_int_max(t->x[0], wide_int_max(t->x[1], t->x[2])) + reach;
    const wide_int bottom = wide_int_max(t->y[0], wide_int_max(t->y[1], t->y[2])) + reach;
    setup->left = wide_int_max(left >> SUBPIXEL_BITS, wide_int_splat(0));
    setup->top = wide_int_max(top >> SUBPIXEL_BITS, wide_int_splat(0));
    setup->right = wide_int_min(right >> SUBPIXEL_BITS, wide_int_splat(tile->width - 1));
    setup->bottom = wide_int_min(bottom >> SUBPIXEL_BITS, wide_int_splat(tile->height - 1));
    return ~(wide_int_less(setup->right, setup->left) | wide_int_less(setup->bottom, setup->top));
}

// Twice the area in subpixels squared, positive when clockwise on the screen. Its sign is exact.
WIDE_INLINE wide_float doubled_area(const screen_triangles *t) {
    const wide_int x1 = t->x[1] - t->x[0];
    const wide_int y1 = t->y[0] - t->y[1];
    const wide_int x2 = t->x[2] - t->x[0];
    const wide_int y2 = t->y[2] - t->y[0];
    const wide_float estimate = estimated_dot(x1, y2, x2, y1);
    return wide_select(fits_in_word(estimate), wide_from_int((wide_int)wrapped_dot(x1, y2, x2, y1)),
                       estimate);
}

WIDE_INLINE void set_up_edge(triangle_setup *setup, const sample_pattern *samples, const screen_triangles *t,
                             int edge, wide_mask clockwise) {
    const int next = (edge + 1) % 3;
    const wide_int a = wide_int_select(clockwise, t->y[edge] - t->y[next], t->y[next] - t->y[edge]);
    const wide_int b = wide_int_select(clockwise, t->x[next] - t->x[edge], t->x[edge] - t->x[next]);
    const wide_int zero = wide_int_splat(0);
    const wide_mask top_left = wide_int_less(zero, a) | (wide_int_equal(a, zero) & wide_int_less(zero, b));

    // Split the way to the first pixel into pixels and subpixels, so that no product needs more than 32 bits.
    const wide_int x = -t->x[edge];
    const wide_int y = -t->y[edge];
    const wide_int fine_x = a * (x & (SUBPIXELS - 1));
    const wide_int fine_y = b * (y & (SUBPIXELS - 1)) - wide_int_select(top_left, zero, wide_int_splat(1));
    const wide_int low_bits = (fine_x & (SUBPIXELS - 1)) + (fine_y & (SUBPIXELS - 1));
    const wide_int fine = (fine_x >> SUBPIXEL_BITS) + (fine_y >> SUBPIXEL_BITS) + (low_bits >> SUBPIXEL_BITS);
    const wide_uint exact = wrapped_dot(a, x >> SUBPIXEL_BITS, b, y >> SUBPIXEL_BITS) + (wide_uint)fine;
    const wide_float estimate = estimated_dot(a, x, b, y) * (1.0F / SUBPIXELS);
    const wide_int center =
        wide_int_select(fits_in_word(estimate), (wide_int)exact, wide_floor_to_int(estimate));

    setup->a[edge] = a;
    setup->b[edge] = b;
    setup->c[0][edge] = setup->c_most[edge] = center;
    if (samples->count > 1) {
        const wide_int sixteenths = (low_bits & (SUBPIXELS - 1)) >> 4;
        for (int sample = 0; sample < samples->count; sample++) {
            const wide_int step = a * (int32_t)samples->x[sample] + b * (int32_t)samples->y[sample];
            setup->c[sample][edge] = center + ((sixteenths + step) >> 4);
            setup->c_most[edge] = wide_int_max(setup->c_most[edge], setup->c[sample][edge]);
        }
    }
}

// Along a long, thin triangle the products cancel, and a float would keep too few digits of what is left.
static void set_up_long_nearness(triangle_setup *setup, const screen_triangles *t, uint32_t lane) {
    const double x[3] = {t->x[0][lane], t->x[1][lane] - t->x[0][lane], t->x[2][lane] - t->x[0][lane]};
    const double y[3] = {t->y[0][lane], t->y[1][lane] - t->y[0][lane], t->y[2][lane] - t->y[0][lane]};
    const double first = t->nearness[0][lane];
    const double rise1 = (double)t->nearness[1][lane] - first;
    const double rise2 = (double)t->nearness[2][lane] - first;
    const double per_area = 1 / (x[1] * y[2] - x[2] * y[1]);
    const double slope_x = (rise1 * y[2] - rise2 * y[1]) * per_area;
    const double slope_y = (rise2 * x[1] - rise1 * x[2]) * per_area;
    setup->slope_x[lane] = (float)(slope_x * SUBPIXELS);
    setup->slope_y[lane] = (float)(slope_y * SUBPIXELS);
    setup->start_center[lane] = (float)(first - slope_x * x[0] - slope_y * y[0]);
}

WIDE_INLINE void set_up_nearness(triangle_setup *setup, const sample_pattern *samples,
                                 const screen_triangles *t, wide_float area, wide_mask lanes) {
    const wide_float per_area = (float)SUBPIXELS / area;
    const wide_float rise1 = t->nearness[1] - t->nearness[0];
    const wide_float rise2 = t->nearness[2] - t->nearness[0];
    setup->slope_x =
        (rise1 * wide_from_int(t->y[2] - t->y[0]) - rise2 * wide_from_int(t->y[1] - t->y[0])) * per_area;
    setup->slope_y =
        (rise2 * wide_from_int(t->x[1] - t->x[0]) - rise1 * wide_from_int(t->x[2] - t->x[0])) * per_area;
    const wide_float to_first =
        setup->slope_x * wide_from_int(t->x[0]) + setup->slope_y * wide_from_int(t->y[0]);
    setup->start_center = t->nearness[0] - to_first * (1.0F / SUBPIXELS);

    const float longest = 256 * SUBPIXELS;
    const wide_float reach = wide_abs(wide_from_int(t->x[0])) + wide_abs(wide_from_int(t->y[0]));
    FOR_EACH_BIT (lane, wide_bits(lanes & wide_less(wide_splat(longest), reach))) {
        set_up_long_nearness(setup, t, lane);
    }
    for (int sample = 0; sample < samples->count; sample++) {
        setup->start[sample] =
            setup->start_center + (setup->slope_x * ((float)samples->x[sample] / SAMPLE_GRID) +
                                   setup->slope_y * ((float)samples->y[sample] / SAMPLE_GRID));
    }
    setup->least = wide_min(t->nearness[0], wide_min(t->nearness[1], t->nearness[2]));
    setup->most = wide_max(t->nearness[0], wide_max(t->nearness[1], t->nearness[2]));
}

// How far one triangle's edge values and nearness have moved from the tile's first pixel to a block's pixels.
typedef struct block {
    int index;
    wide_int edge[3];
    wide_float rise;
} block;

WIDE_INLINE block block_at(const triangle_setup *setup, uint32_t lane, int x, int y) {
    const wide_int columns = block_columns() + x;
    const wide_int rows = block_rows() + y;
    return (block){TILE_INDEX(x, y),
                   {columns * setup->a[0][lane] + rows * setup->b[0][lane],
                    columns * setup->a[1][lane] + rows * setup->b[1][lane],
                    columns * setup->a[2][lane] + rows * setup->b[2][lane]},
                   wide_from_int(columns) * setup->slope_x[lane] +
                       wide_from_int(rows) * setup->slope_y[lane]};
}

WIDE_INLINE wide_mask is_inside(const block *at, const wide_int c[3], uint32_t lane) {
    const wide_int signs =
        (at->edge[0] + c[0][lane]) | (at->edge[1] + c[1][lane]) | (at->edge[2] + c[2][lane]);
    return wide_int_less(wide_int_splat(-1), signs);
}

WIDE_INLINE wide_float nearness_at(const triangle_setup *setup, uint32_t lane, const block *at, float start) {
    return wide_clamp(at->rise + start, setup->least[lane], setup->most[lane]);
}

WIDE_INLINE wide_mask passes(const raster_tile *tile, const triangle_setup *setup, uint32_t lane,
                             const block *at, int sample) {
    const wide_float nearness = nearness_at(setup, lane, at, setup->start[sample][lane]);
    const wide_float stored = wide_load(&tile->nearness[sample][at->index]);
    const wide_mask earlier =
        wide_int_less(wide_int_splat(setup->id[lane]), wide_int_load(&tile->triangle[sample][at->index]));
    return is_inside(at, setup->c[sample], lane) &
           (wide_less(stored, nearness) | (wide_equal(stored, nearness) & earlier));
}

WIDE_INLINE void write_sample(raster_tile *tile, const triangle_setup *setup, uint32_t lane, const block *at,
                              int sample, wide_mask written) {
    float *nearness = &tile->nearness[sample][at->index];
    int32_t *triangle = &tile->triangle[sample][at->index];
    const wide_float new_nearness = nearness_at(setup, lane, at, setup->start[sample][lane]);
    const wide_int new_triangle =
        wide_int_select(written, wide_int_splat(setup->id[lane]), wide_int_load(triangle));
    wide_store(nearness, wide_select(written, new_nearness, wide_load(nearness)));
    wide_int_store(triangle, new_triangle);
}

static void cover_filtered(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                           uint32_t lane, const block *at) {
    const wide_int none = wide_int_splat(0);
    block_fragments fragments = {at->index, setup->id[lane], none,
                                 nearness_at(setup, lane, at, setup->start_center[lane])};
    for (int sample = 0; sample < tile->samples->count; sample++) {
        fragments.coverage |=
            wide_int_select(passes(tile, setup, lane, at, sample), wide_int_splat(1 << sample), none);
    }
    if (wide_all(wide_int_equal(fragments.coverage, none))) {
        return;
    }
    const wide_int kept = pass->filter(pass->user, &fragments);
    for (int sample = 0; sample < tile->samples->count; sample++) {
        write_sample(tile, setup, lane, at, sample, wide_int_less(none, kept & (1 << sample)));
    }
}

WIDE_INLINE void cover_block(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                             uint32_t lane, const block *at, cover_mode mode) {
    if (mode == COVER_NEARNESS) {
        float *nearness = &tile->nearness[0][at->index];
        const wide_float stored = wide_load(nearness);
        const wide_float nearer = wide_max(nearness_at(setup, lane, at, setup->start[0][lane]), stored);
        wide_store(nearness, wide_select(is_inside(at, setup->c[0], lane), nearer, stored));
    } else if (mode == COVER_FILTERED) {
        cover_filtered(tile, pass, setup, lane, at);
    } else {
        const int count = mode == COVER_ONE_SAMPLE ? 1 : tile->samples->count;
        for (int sample = 0; sample < count; sample++) {
            write_sample(tile, setup, lane, at, sample, passes(tile, setup, lane, at, sample));
        }
    }
}

// Steps down each strip, passing over the blocks where no sample can be inside.
WIDE_INLINE void cover_large(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                             uint32_t lane, cover_mode mode) {
    const int top = setup->top[lane] & -BLOCK_HEIGHT;
    const int bottom = setup->bottom[lane];
    const int right = setup->right[lane];
    for (int x = setup->left[lane] & -STRIP_WIDTH; x <= right; x += STRIP_WIDTH) {
        block at = block_at(setup, lane, x, top);
        const wide_float rise_across = wide_from_int(block_columns() + x) * setup->slope_x[lane];
        for (int y = top; y <= bottom; y += BLOCK_HEIGHT) {
            if (wide_any(is_inside(&at, setup->c_most, lane))) {
                at.rise = rise_across + wide_from_int(block_rows() + y) * setup->slope_y[lane];
                cover_block(tile, pass, setup, lane, &at, mode);
            }
            at.index += LANES;
            at.edge[0] += setup->b[0][lane] * BLOCK_HEIGHT;
            at.edge[1] += setup->b[1][lane] * BLOCK_HEIGHT;
            at.edge[2] += setup->b[2][lane] * BLOCK_HEIGHT;
        }
    }
}

enum { TINY_SIDE = 4 };

// Pixels inside tiny triangles, before the depth test. With several samples a pixel, blocks are as quick.
typedef struct hit_list {
    int count;
    int32_t index[(TINY_SIDE * TINY_SIDE + 1) * LANES], id[(TINY_SIDE * TINY_SIDE + 1) * LANES];
    float nearness[(TINY_SIDE * TINY_SIDE + 1) * LANES];
} hit_list;

// Walks all the triangles' bounds together, with the arithmetic of block_at and nearness_at.
WIDE_INLINE void find_hits(hit_list *hits, const triangle_setup *setup, wide_mask lanes) {
    int count = 0;
    wide_int row_start[3];
    for (int edge = 0; edge < 3; edge++) {
        row_start[edge] = setup->c[0][edge] + setup->a[edge] * setup->left + setup->b[edge] * setup->top;
    }
    for (wide_int y = setup->top; wide_any(lanes); y += 1, lanes &= ~wide_int_less(setup->bottom, y)) {
        const wide_float rise_down = wide_from_int(y) * setup->slope_y;
        wide_int edges[3] = {row_start[0], row_start[1], row_start[2]};
        wide_mask in_row = lanes;
        for (wide_int x = setup->left; wide_any(in_row); x += 1, in_row &= ~wide_int_less(setup->right, x)) {
            const wide_mask inside =
                in_row & wide_int_less(wide_int_splat(-1), edges[0] | edges[1] | edges[2]);
            const wide_float nearness = wide_from_int(x) * setup->slope_x + rise_down + setup->start[0];
            wide_int_store(&hits->index[count], wide_pack(inside, TILE_INDEX(x, y)));
            wide_int_store(&hits->id[count], wide_pack(inside, setup->id));
            wide_store(&hits->nearness[count],
                       (wide_float)wide_pack(
                           inside, (wide_int)wide_min(wide_max(nearness, setup->least), setup->most)));
            count += __builtin_popcount(wide_bits(inside));
            for (int edge = 0; edge < 3; edge++) {
                edges[edge] += setup->a[edge];
            }
        }
        for (int edge = 0; edge < 3; edge++) {
            row_start[edge] += setup->b[edge];
        }
    }
    hits->count = count;
}

WIDE_INLINE void cover_tiny(raster_tile *tile, const triangle_setup *setup, wide_mask lanes,
                            cover_mode mode) {
    hit_list hits;
    find_hits(&hits, setup, lanes);
    for (int i = 0; i < hits.count; i++) {
        float *nearness = &tile->nearness[0][hits.index[i]];
        int32_t *triangle = &tile->triangle[0][hits.index[i]];
        if (mode == COVER_NEARNESS) {
            *nearness = max_float(hits.nearness[i], *nearness);
        } else if (*nearness < hits.nearness[i] ||
                   (*nearness == hits.nearness[i] && hits.id[i] < *triangle)) {
            *nearness = hits.nearness[i];
            *triangle = hits.id[i];
        }
    }
}

// Looping over each small triangle's blocks would mispredict a branch or two for every triangle. Instead all
// of them draw their first block, then those that have one draw their second, and so on.
WIDE_INLINE void cover_all(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                           wide_mask lanes, cover_mode mode) {
    enum { SMALL_SIDE = 8 };
    const wide_mask tiny = lanes & wide_int_less((setup->right - setup->left) | (setup->bottom - setup->top),
                                                 wide_int_splat(TINY_SIDE));
    if ((mode == COVER_NEARNESS || mode == COVER_ONE_SAMPLE) &&
        __builtin_popcount(wide_bits(tiny)) > LANES / 4) {
        cover_tiny(tile, setup, tiny, mode);
        lanes &= ~tiny;
    }
    if (!wide_any(lanes)) {
        return;
    }
    const wide_int left = setup->left & -STRIP_WIDTH;
    const wide_int top = setup->top & -BLOCK_HEIGHT;
    const wide_int width = setup->right - left;
    const wide_int height = setup->bottom - top;
    const wide_mask small = lanes & wide_int_less(width | height, wide_int_splat(SMALL_SIDE));

    for (int x = 0; x < SMALL_SIDE; x += STRIP_WIDTH) {
        const wide_mask in_strip = small & wide_int_less(wide_int_splat(x - 1), width);
        for (int y = 0; y < SMALL_SIDE; y += BLOCK_HEIGHT) {
            FOR_EACH_BIT (lane, wide_bits(in_strip & wide_int_less(wide_int_splat(y - 1), height))) {
                const block at = block_at(setup, lane, left[lane] + x, top[lane] + y);
                cover_block(tile, pass, setup, lane, &at, mode);
            }
        }
    }
    FOR_EACH_BIT (lane, wide_bits(lanes & ~small)) {
        cover_large(tile, pass, setup, lane, mode);
    }
}

void KERNEL(cover_triangles)(raster_tile *tile, const raster_pass *pass, const screen_triangles *triangles,
                             wide_mask lanes, kept_winding kept) {
    triangle_setup setup;
    const wide_float area = doubled_area(triangles);
    const wide_mask clockwise = wide_is_positive(area);
    const wide_mask counter = wide_is_negative(area);
    lanes &= kept == KEEP_BOTH ? clockwise | counter : kept == KEEP_CLOCKWISE ? clockwise : counter;
    lanes &= bound(&setup, tile, triangles);
    if (!wide_any(lanes)) {
        return;
    }
    set_up_edge(&setup, tile->samples, triangles, 0, clockwise);
    set_up_edge(&setup, tile->samples, triangles, 1, clockwise);
    set_up_edge(&setup, tile->samples, triangles, 2, clockwise);
    set_up_nearness(&setup, tile->samples, triangles, area, lanes);
    setup.id = triangles->id;
    tile->farthest_is_stale = true;

    if (pass->filter) {
        cover_all(tile, pass, &setup, lanes, COVER_FILTERED);
    } else if (pass->nearness_only) {
        cover_all(tile, pass, &setup, lanes, COVER_NEARNESS);
    } else if (tile->samples->count == 1) {
        cover_all(tile, pass, &setup, lanes, COVER_ONE_SAMPLE);
    } else {
        cover_all(tile, pass, &setup, lanes, COVER_SAMPLES);
    }
}
