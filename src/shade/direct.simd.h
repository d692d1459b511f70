// The light that comes straight from directional, point and spot lights.
#ifndef SHADE_DIRECT_SIMD_H
#define SHADE_DIRECT_SIMD_H

#include "shade/brdf.simd.h"
#include "shade/bsdf.simd.h"
#include "shade/lighting.h"

// The radiance towards the eye. `diffuse_share` scales its diffuse part.
wide_vec3 KERNEL(light_directly)(const frame_lighting *lighting, const light_list *list, const surface *point,
                                 const material_inputs *inputs, const brdf *model, wide_float diffuse_share);

// The same off a whole BSDF, which may let light through from behind.
wide_vec3 KERNEL(light_bsdf_directly)(const frame_lighting *lighting, const light_list *list,
                                      const surface *point, const material_inputs *inputs, const bsdf *model,
                                      wide_float diffuse_share);

// For a surface that only shows shadows: the light that arrives, and that would without them.
typedef struct direct_brightness {
    wide_float arriving, unshadowed;
} direct_brightness;

direct_brightness KERNEL(direct_brightness_at)(const frame_lighting *lighting, const light_list *list,
                                               const surface *point, const material_inputs *inputs);

WIDE_INLINE wide_float luminance(wide_vec3 color) {
    return wide3_dot(color, wide3_splat((vec3){0.2126F, 0.7152F, 0.0722F}));
}

// Keeps radiance finite through every later sum and product. NaN, whose bits differ by CPU, becomes black.
WIDE_INLINE wide_vec3 finite_radiance(wide_vec3 color) {
    const float brightest = 1e20F;
    return (wide_vec3){wide_clamp(color.x, 0, brightest), wide_clamp(color.y, 0, brightest),
                       wide_clamp(color.z, 0, brightest)};
}

#endif
