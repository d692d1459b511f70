// Setting up triangles for a tile, one a lane: their bounds, edge functions and planes of nearness.
//
// An edge's value at a point is a * (x - x0) + b * (y - y0), in subpixels squared, and is not negative
// inside. Whole-pixel steps never change its low 8 bits, so they are shifted away, once for each sample.
//
// Why 32 bits are enough: within the guard band |a|, |b| <= 2^23. Samples are under 64 pixels from the tile's
// first, so across a tile a shifted value moves by less than 127 * 2^23 = 2^30 - 2^23. One that starts beyond
// +-2^30 therefore keeps its sign, and is replaced by +-2^30; either way it stays within +-2^31.
#ifndef RASTER_SETUP_SIMD_H
#define RASTER_SETUP_SIMD_H

#include "raster/clip.h"
#include "raster/cover.simd.h"

_Static_assert(2 * GUARD_BAND * SUBPIXELS <= 1 << 23 && TILE_SIDE <= 64, "edge values must fit in 32 bits");

// What it takes to know whether triangles can cover anything.
typedef struct triangle_outline {
    wide_int left, top, right, bottom; // pixels in the tile
    wide_float area;                   // as doubled_area
    wide_mask lanes;                   // those that are wound as asked, and may cover a sample
    bool is_near;                      // no corner in those lanes is further than NEAR_TILE from the tile
} triangle_outline;

// In subpixels. Then |a|, |b| < 2^15 and |x0|, |y0| < 3 * 2^13, so an edge's value fits before it is shifted.
enum { NEAR_TILE = 32 * SUBPIXELS };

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

WIDE_INLINE triangle_outline outline_of(const raster_tile *tile, const screen_triangles *t, wide_mask lanes,
                                        kept_winding kept) {
    const int reach = tile->samples->reach * (SUBPIXELS / SAMPLE_GRID);
    const wide_int left = wide_int_min(t->x[0], wide_int_min(t->x[1], t->x[2]));
    const wide_int top = wide_int_min(t->y[0], wide_int_min(t->y[1], t->y[2]));
    const wide_int right = wide_int_max(t->x[0], wide_int_max(t->x[1], t->x[2]));
    const wide_int bottom = wide_int_max(t->y[0], wide_int_max(t->y[1], t->y[2]));
    triangle_outline outline = {
        .left = wide_int_max((left + (SUBPIXELS - 1 - reach)) >> SUBPIXEL_BITS, wide_int_splat(0)),
        .top = wide_int_max((top + (SUBPIXELS - 1 - reach)) >> SUBPIXEL_BITS, wide_int_splat(0)),
        .right = wide_int_min((right + reach) >> SUBPIXEL_BITS, wide_int_splat(tile->width - 1)),
        .bottom = wide_int_min((bottom + reach) >> SUBPIXEL_BITS, wide_int_splat(tile->height - 1)),
        .area = doubled_area(t)};
    const wide_mask clockwise = wide_is_positive(outline.area);
    const wide_mask counter = wide_is_negative(outline.area);
    lanes &= kept == KEEP_BOTH ? clockwise | counter : kept == KEEP_CLOCKWISE ? clockwise : counter;
    outline.lanes =
        lanes & ~(wide_int_less(outline.right, outline.left) | wide_int_less(outline.bottom, outline.top));
    const wide_mask near =
        wide_int_less(wide_int_splat(-NEAR_TILE), wide_int_min(left, top)) &
        wide_int_less(wide_int_max(right, bottom), wide_int_splat(TILE_SIDE * SUBPIXELS + NEAR_TILE));
    outline.is_near = !wide_any(outline.lanes & ~near);
    return outline;
}

// An edge's value at the centre of the tile's first pixel.
typedef struct edge_value {
    wide_int shifted;
    wide_int low_bits; // what was shifted away is in the lowest 8
} edge_value;

// a * x + b * y - bias
WIDE_INLINE edge_value near_edge_value(wide_int a, wide_int x, wide_int b, wide_int y, wide_int bias) {
    const wide_int value = (wide_int)(wrapped_dot(a, x, b, y) - (wide_uint)bias);
    return (edge_value){value >> SUBPIXEL_BITS, value};
}

// Splits x and y into pixels and subpixels, so that no product needs more than 32 bits.
WIDE_INLINE edge_value far_edge_value(wide_int a, wide_int x, wide_int b, wide_int y, wide_int bias) {
    const wide_int fine_x = a * (x & (SUBPIXELS - 1));
    const wide_int fine_y = b * (y & (SUBPIXELS - 1)) - bias;
    const wide_int low_bits = (fine_x & (SUBPIXELS - 1)) + (fine_y & (SUBPIXELS - 1));
    const wide_int fine = (fine_x >> SUBPIXEL_BITS) + (fine_y >> SUBPIXEL_BITS) + (low_bits >> SUBPIXEL_BITS);
    const wide_uint exact = wrapped_dot(a, x >> SUBPIXEL_BITS, b, y >> SUBPIXEL_BITS) + (wide_uint)fine;
    const wide_float estimate = estimated_dot(a, x, b, y) * (1.0F / SUBPIXELS);
    return (edge_value){wide_int_select(fits_in_word(estimate), (wide_int)exact, wide_floor_to_int(estimate)),
                        low_bits};
}

WIDE_INLINE void set_up_edge(triangle_setup *setup, const sample_pattern *samples, const screen_triangles *t,
                             int edge, const triangle_outline *outline) {
    const int next = (edge + 1) % 3;
    const wide_mask clockwise = wide_is_positive(outline->area);
    const wide_int a = wide_int_select(clockwise, t->y[edge] - t->y[next], t->y[next] - t->y[edge]);
    const wide_int b = wide_int_select(clockwise, t->x[next] - t->x[edge], t->x[edge] - t->x[next]);
    const wide_int zero = wide_int_splat(0);
    const wide_mask top_left = wide_int_less(zero, a) | (wide_int_equal(a, zero) & wide_int_less(zero, b));
    const wide_int bias = wide_int_select(top_left, zero, wide_int_splat(1));
    const edge_value center = outline->is_near ? near_edge_value(a, -t->x[edge], b, -t->y[edge], bias)
                                               : far_edge_value(a, -t->x[edge], b, -t->y[edge], bias);

    setup->a[edge] = a;
    setup->b[edge] = b;
    setup->c[0][edge] = setup->c_most[edge] = center.shifted;
    if (samples->count > 1) {
        const wide_int sixteenths = (center.low_bits & (SUBPIXELS - 1)) >> 4;
        for (int sample = 0; sample < samples->count; sample++) {
            const wide_int step = a * (int32_t)samples->x[sample] + b * (int32_t)samples->y[sample];
            setup->c[sample][edge] = center.shifted + ((sixteenths + step) >> 4);
            setup->c_most[edge] = wide_int_max(setup->c_most[edge], setup->c[sample][edge]);
        }
    }
}

// Along a long, thin triangle the products cancel, and a float would keep too few digits of what is left.
static inline void set_up_long_nearness(triangle_setup *setup, const screen_triangles *t, uint32_t lane) {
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

WIDE_INLINE void set_up_triangles(triangle_setup *setup, const raster_tile *tile,
                                  const screen_triangles *triangles, const triangle_outline *outline) {
    setup->left = outline->left;
    setup->top = outline->top;
    setup->right = outline->right;
    setup->bottom = outline->bottom;
    set_up_edge(setup, tile->samples, triangles, 0, outline);
    set_up_edge(setup, tile->samples, triangles, 1, outline);
    set_up_edge(setup, tile->samples, triangles, 2, outline);
    set_up_nearness(setup, tile->samples, triangles, outline->area, outline->lanes);
    setup->id = triangles->id;
}

#endif
