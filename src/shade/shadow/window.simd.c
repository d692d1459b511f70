#include "shade/shadow/window.simd.h"

enum { WIDEST = 64, MOST_LOADS = 160 };

// A rectangle of a section, at least a vector wide.
typedef struct window {
    const float *texels; // from its first
    ptrdiff_t stride;
    int width, height;
    vec2 corner;      // the centre of its first texel, counted as a map_point is
    wide_float reach; // along each axis, from a point to the centre of any texel that it reads
} window;

// False if it is not worth reading, or not all in the section.
WIDE_INLINE bool find_window(const map_point *at, wide_float reach, wide_mask lanes, window *area) {
    const view *eye = at->view;
    const wide_float padded = wide_at_least(reach, 1) * 1.01F;
    const wide_float none = wide_splat(-FLT_MAX);
    const float left = -wide_greatest(wide_select(lanes, padded - at->x, none));
    const float top = -wide_greatest(wide_select(lanes, padded - at->y, none));
    const float right = wide_greatest(wide_select(lanes, at->x + padded, none));
    const float bottom = wide_greatest(wide_select(lanes, at->y + padded, none));
    if (!(right - left < WIDEST && bottom - top < WIDEST && fabsf(left) + fabsf(top) < 0x1p19F)) {
        return false;
    }
    const int x = floor_to_int(left);
    const int y = floor_to_int(top);
    const int column = x + (int)eye->center.x;
    const int row = y + (int)eye->center.y;
    area->width = max_int(floor_to_int(right) + 1 - x, LANES);
    area->height = floor_to_int(bottom) + 1 - y;
    if (column < 0 || row < 0 || column + area->width > eye->width || row + area->height > eye->height ||
        area->width * area->height > MOST_LOADS * LANES) {
        return false;
    }
    area->stride = eye->width;
    area->texels = at->texels + row * area->stride + column;
    area->corner = (vec2){(float)x + 0.5F, (float)y + 0.5F};
    area->reach = padded + 0.6F;
    return true;
}

// More than a plane's nearness is off by, here and in a tap together.
WIDE_INLINE wide_float rounding_of(const map_point *at, wide_float steepness) {
    return (wide_abs(at->nearness) + steepness * (float)(2 * WIDEST)) * 0x1p-20F;
}

// The texels are measured against one lane's slopes, and each plane is lowered by how far its own differ.
WIDE_INLINE wide_mask lit_lanes(const map_point *at, const window *area, vec2 slope) {
    wide_float highest = wide_splat(-FLT_MAX);
    wide_int bits = wide_int_splat(0);
    for (int next = 0; next < area->width; next += LANES) {
        const int x = min_int(next, area->width - LANES);
        wide_float in_columns = wide_splat(-FLT_MAX);
        wide_float row = wide_splat(0);
        for (int y = 0; y < area->height; y++) {
            const wide_float casters = wide_load(area->texels + y * area->stride + x);
            in_columns = wide_max(in_columns, casters - row * slope.y);
            bits |= (wide_int)casters;
            row += 1.0F;
        }
        highest = wide_max(highest, in_columns - wide_from_int(wide_lane_numbers() + x) * slope.x);
    }
    if (!wide_all(wide_int_equal(bits & DOUBT_BIT, wide_int_splat(0)))) {
        return wide_mask_from_bits(0);
    }
    const wide_float twist = wide_abs(at->slope_x - slope.x) + wide_abs(at->slope_y - slope.y);
    const wide_float at_corner =
        at->nearness + (area->corner.x - at->x) * slope.x + (area->corner.y - at->y) * slope.y;
    const wide_float margin =
        twist * area->reach + rounding_of(at, twist + (fabsf(slope.x) + fabsf(slope.y)));
    return wide_less(wide_splat(wide_greatest(highest)), at_corner - margin);
}

WIDE_INLINE wide_mask dark_lanes(const map_point *at, const prepared_light *lamp, const window *area,
                                 wide_float reach) {
    wide_float lowest = wide_splat(FLT_MAX);
    wide_float highest = wide_splat(-FLT_MAX);
    for (int next = 0; next < area->width; next += LANES) {
        const int x = min_int(next, area->width - LANES);
        for (int y = 0; y < area->height; y++) {
            const wide_float casters = wide_load(area->texels + y * area->stride + x);
            lowest = wide_min(lowest, casters);
            highest = wide_max(highest, casters);
        }
    }
    const wide_float steepness = wide_abs(at->slope_x) + wide_abs(at->slope_y);
    const wide_float top = at->nearness + steepness * area->reach + rounding_of(at, steepness);
    return wide_less(top, wide_splat(-wide_greatest(-lowest))) &
           wide_less(penumbra_radius(at, lamp, wide_splat(wide_greatest(highest))), reach * 1.005F);
}

window_verdict KERNEL(shadow_window)(const map_point *at, const prepared_light *lamp, wide_float reach,
                                     wide_mask lanes) {
    window area;
    if (!find_window(at, reach, lanes, &area)) {
        return WINDOW_UNKNOWN;
    }
    // The texel under one of the points tells which of the two it can be.
    const int lane = __builtin_ctz(wide_bits(lanes));
    const vec2 slope = {at->slope_x[lane], at->slope_y[lane]};
    const float under = area.texels[floor_to_int(at->y[lane] - area.corner.y + 0.5F) * area.stride +
                                    floor_to_int(at->x[lane] - area.corner.x + 0.5F)];
    if (under > at->nearness[lane] + fabsf(slope.x) + fabsf(slope.y)) {
        return wide_all(dark_lanes(at, lamp, &area, reach) | ~lanes) ? WINDOW_DARK : WINDOW_UNKNOWN;
    }
    return wide_all(lit_lanes(at, &area, slope) | ~lanes) ? WINDOW_LIT : WINDOW_UNKNOWN;
}
