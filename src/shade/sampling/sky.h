// The light from all around, which is the ambient light and the panorama, with a distribution to sample it
// by.
//
// Sampling the BSDF finds an even sky well enough, so the distribution has only what stands above the
// panorama's mean (Karlik and others, MIS compensation, 2019).
#ifndef SHADE_SAMPLING_SKY_H
#define SHADE_SAMPLING_SKY_H

#include "shade/environment.h"
#include "world/world.h"

// Over a grid of cells on the panorama. Each cumulative distribution runs from 0 to 1.
typedef struct sky_distribution {
    int columns, rows;       // 0 if nothing stands out
    const float *by_row;     // rows + 1 values
    const float *within_row; // columns + 1 for each row
} sky_distribution;

typedef struct sky_light {
    vec3 ambient;
    const panorama *panorama; // may be NULL
    float intensity;
    affine from_world, to_world;
    sky_distribution distribution;
} sky_light;

// It lasts as long as the world.
bool sky_light_prepare(tsr_context *context, const world *posed, sky_light *sky, tsr_error *error);

static inline float luminance_of(vec3 color) {
    return vec3_dot(color, (vec3){0.2126F, 0.7152F, 0.0722F});
}

#endif
