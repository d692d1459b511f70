// Points as a shadow map sees them.
#ifndef SHADE_SHADOW_MAP_POINT_SIMD_H
#define SHADE_SHADOW_MAP_POINT_SIMD_H

#include "base/wide.h"
#include "shade/lighting.h"

// The receiver's plane in a section, raised by the bias.
typedef struct map_point {
    const float *texels;
    const view *view;
    wide_float x, y; // in texels from the view's centre, so that the section's extent changes no rounding
    wide_float z;
    wide_float nearness, slope_x, slope_y;
    wide_mask is_grazed; // the plane is too steep to follow
    wide_mask is_coarse;
    wide_mask is_fine; // the pixel's samples may lie past the texels around the point
    wide_float texels_a_unit;
} map_point;

// The radius, in texels, over which a caster of this nearness is spread by the light's size.
WIDE_INLINE wide_float penumbra_radius(const map_point *at, const prepared_light *lamp, wide_float caster) {
    return wide_at_least(wide_max(caster, at->nearness) - at->nearness, 0) *
           (lamp->source_radius * at->view->scale);
}

#endif
