// The light that comes from all around: uniform ambient light and the environment, as far as AO lets them in.
#ifndef SHADE_AMBIENT_SIMD_H
#define SHADE_AMBIENT_SIMD_H

#include "shade/brdf.simd.h"
#include "shade/bsdf.simd.h"
#include "shade/lighting.h"

// What the geometry around some points does to that light.
typedef struct surroundings {
    wide_float open;        // the cosine-weighted share of the hemisphere
    wide_float open_behind; // and of the other one
    bool has_bent_normal, has_bounce, has_reflection;
    wide_vec3 bent_normal; // unit: the mean open direction
    wide_vec3 bounce;      // what a white diffuse surface shows of the light off its occluders
    wide_vec3 reflection;  // the radiance off the occluders in the specular lobe, times their share of it
    wide_float reflection_open; // the share of that lobe that they leave open
} surroundings;

// A lobe as a blurred environment can show it.
typedef struct specular_lobe {
    wide_vec3 normal, wo;
    wide_float roughness;
} specular_lobe;

WIDE_INLINE wide_vec3 mirror_direction(const specular_lobe *lobe) {
    return reflect_about(lobe->wo, lobe->normal);
}

specular_lobe KERNEL(base_lobe_of)(const bsdf *model, const material_inputs *inputs, wide_vec3 wo);

// The mean radiance, with nothing in the way: around a unit direction, and within a lobe.
wide_vec3 KERNEL(ambient_radiance)(const frame_lighting *lighting, const wide_vec3 *direction,
                                   wide_float roughness);
wide_vec3 KERNEL(ambient_in_lobe)(const frame_lighting *lighting, const specular_lobe *lobe);

// What an open white diffuse surface with this normal shows.
wide_vec3 KERNEL(ambient_irradiance)(const frame_lighting *lighting, const wide_vec3 *normal);

// The radiance towards the eye.
wide_vec3 KERNEL(light_ambiently)(const frame_lighting *lighting, const surface *point,
                                  const material_inputs *inputs, const brdf *model, const surroundings *seen);

// The same from these shares of a BSDF's lobes, but for specular transmission.
wide_vec3 KERNEL(light_bsdf_ambiently)(const frame_lighting *lighting, const surface *point,
                                       const material_inputs *inputs, const bsdf *model,
                                       const lobe_albedos *albedos, const surroundings *seen);

#endif
