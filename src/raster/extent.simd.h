// Where boxes land on the screen.
#ifndef RASTER_EXTENT_SIMD_H
#define RASTER_EXTENT_SIMD_H

#include "base/wide_vector.h"
#include "raster/clip.h"

typedef struct wide_extent {
    wide_int left, top, right,
        bottom;         // pixels that hold every sample the box can cover; may be off the screen
    wide_float nearest; // no point of the box that is drawn has a greater nearness
    wide_mask ahead;    // some of the box is past the near plane
    wide_mask may_need_clipping;
} wide_extent;

typedef struct wide_span {
    wide_float low, high;
} wide_span;

// A box that reaches behind the eye spreads without limit towards each side of the axis that it touches.
WIDE_INLINE wide_span projected_span(const wide_float across[8], const wide_float factor[8],
                                     wide_mask straddles) {
    wide_span span = {wide_splat(FLT_MAX), wide_splat(-FLT_MAX)};
    for (int corner = 0; corner < 8; corner++) {
        span.low = wide_min(span.low, across[corner] * factor[corner]);
        span.high = wide_max(span.high, across[corner] * factor[corner]);
    }
    span.low = wide_select(straddles & ~wide_is_positive(span.low), wide_splat(-FLT_MAX), span.low);
    span.high = wide_select(straddles & ~wide_is_negative(span.high), wide_splat(FLT_MAX), span.high);
    return span;
}

// Rounding is monotonic, so the corners' z bounds that of every vertex within exactly. Across the screen, the
// margin covers rounding and the snapping of vertices.
WIDE_INLINE wide_extent box_extent(const view *eye, const affine *view_from_object, wide_vec3 low,
                                   wide_vec3 high) {
    const float margin = 0.25F;
    const bool perspective = view_is_perspective(eye);
    wide_float x[8];
    wide_float y[8];
    wide_float factor[8];
    wide_span z = {wide_splat(FLT_MAX), wide_splat(-FLT_MAX)};
    for (int corner = 0; corner < 8; corner++) {
        const wide_vec3 p = wide3_transform_point(view_from_object, (wide_vec3){corner & 1 ? high.x : low.x,
                                                                                corner & 2 ? high.y : low.y,
                                                                                corner & 4 ? high.z : low.z});
        x[corner] = p.x;
        y[corner] = p.y;
        factor[corner] = perspective ? 1.0F / wide_at_least(p.z, eye->near) : wide_splat(1);
        z = (wide_span){wide_min(z.low, p.z), wide_max(z.high, p.z)};
    }
    const wide_mask crosses_near = wide_less(z.low, wide_splat(eye->near));
    const wide_mask straddles = perspective ? crosses_near : wide_mask_from_bits(0);
    const wide_span across = projected_span(x, factor, straddles);
    const wide_span down = projected_span(y, factor, straddles);
    const wide_float reach = wide_max(wide_max(-across.low, across.high), wide_max(-down.low, down.high));
    const wide_float least_z = wide_at_least(z.low, eye->near);
    return (wide_extent){
        .left = wide_floor_to_int(across.low + (eye->center.x - margin)),
        .top = wide_floor_to_int(down.low + (eye->center.y - margin)),
        .right = wide_floor_to_int(across.high + (eye->center.x + margin)),
        .bottom = wide_floor_to_int(down.high + (eye->center.y + margin)),
        .nearest = perspective ? 1.0F / least_z : -least_z,
        .ahead = wide_less_equal(wide_splat(eye->near), z.high),
        .may_need_clipping = crosses_near | ~wide_less(reach, wide_splat(0.5F * GUARD_BAND)),
    };
}

#endif
