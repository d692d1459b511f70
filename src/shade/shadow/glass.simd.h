// The tinted shadows of glass, which shadow maps and the other shadow rays leave out. Light goes straight
// through, so there are no caustics.
#ifndef SHADE_SHADOW_GLASS_SIMD_H
#define SHADE_SHADOW_GLASS_SIMD_H

#include "shade/lighting.h"
#include "shade/surface.simd.h"

// The share of the light that gets through, in the given lanes; 1 in the others.
wide_vec3 KERNEL(shadow_through_glass)(const frame_lighting *lighting, const prepared_light *lamp,
                                       const surface *point, wide_mask lanes);

#endif
