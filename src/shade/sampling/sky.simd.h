// Looking up and sampling the sky. Directions are unit vectors in world space.
#ifndef SHADE_SAMPLING_SKY_SIMD_H
#define SHADE_SAMPLING_SKY_SIMD_H

#include "shade/sampling/light_sample.simd.h"
#include "shade/sampling/sky.h"

typedef struct sky_value {
    wide_vec3 panorama; // its radiance, without the ambient light
    wide_float pdf;     // of sky_sample
} sky_value;

sky_value KERNEL(sky_evaluate)(const sky_light *sky, const wide_vec3 *direction);

// Only if its distribution has rows.
void KERNEL(sky_sample)(const sky_light *sky, const wide_vec2 *u, light_sample *sample);

#endif
