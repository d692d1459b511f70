// The light that comes from all around: uniform ambient light and the environment, as far as AO lets them in.
#ifndef SHADE_AMBIENT_SIMD_H
#define SHADE_AMBIENT_SIMD_H

#include "shade/brdf.simd.h"
#include "shade/lighting.h"

// What the geometry around some points does to that light.
typedef struct surroundings {
    wide_float open; // the cosine-weighted share of the hemisphere
    bool has_bent_normal, has_bounce, has_reflection;
    wide_vec3 bent_normal; // unit: the mean open direction
    wide_vec3 bounce;      // what a white diffuse surface shows of the light off its occluders
    wide_vec3 reflection;  // the radiance off the occluders in the specular lobe, times their share of it
    wide_float reflection_open; // the share of that lobe that they leave open
} surroundings;

WIDE_INLINE wide_vec3 mirror_direction(const brdf *model) {
    const wide_float twice_cosine = 2.0F * wide3_dot(model->normal, model->wo);
    return wide3_add_scaled(wide3_negate(model->wo), model->normal, twice_cosine);
}

// What an open white diffuse surface with this normal shows.
wide_vec3 KERNEL(ambient_irradiance)(const frame_lighting *lighting, const wide_vec3 *normal);

// The radiance towards the eye.
wide_vec3 KERNEL(light_ambiently)(const frame_lighting *lighting, const surface *point,
                                  const material_inputs *inputs, const brdf *model, const surroundings *seen);

#endif
