// Environment maps: the light from every direction, blurred beforehand for each roughness (Karis, "Real
// Shading in Unreal Engine 4"). environment.simd.h looks them up.
#ifndef SHADE_ENVIRONMENT_H
#define SHADE_ENVIRONMENT_H

#include "base/context.h"
#include "base/vector.h"
#include "tessera/image.h"

// Roughness runs evenly from 0 to 1 over the levels. The last is also the diffuse light: seen head-on, the
// GGX lobe of roughness 1 is a cosine.
enum { ENVIRONMENT_LEVELS = 7 };

// Brighter pixels are refused, so that sums of them stay finite.
#define ENVIRONMENT_MAX_RADIANCE 1e15F

// Equirectangular radiance: +Y at the top, -Z in the middle, +X three quarters of the way across.
typedef struct panorama {
    int width, height;
    vec3 *pixels;
} panorama;

enum { MAX_ENVIRONMENT_SOURCES = 4 };

// A sun or a lamp in a panorama, as a directional light.
typedef struct environment_source {
    vec3 towards, irradiance;
    float size; // in degrees
} environment_source;

// A level is an octahedron unfolded into a square, +Y in the middle and -Y at the corners. Its outer texels
// lie on the cuts themselves, and equal their twins across them, so interpolation leaves no seam.
typedef struct environment_map {
    panorama background;
    int32_t level_side[MAX_LANES], level_start[MAX_LANES]; // with room to be loaded as vectors
    vec3 *texels;
    environment_source
        sources[MAX_ENVIRONMENT_SOURCES]; // whose light the levels lack, and the background has
    int source_count;
} environment_map;

// Integer images are sRGB and float images linear.
environment_map *environment_create(const tsr_context *context, arena *memory, const tsr_image *image,
                                    bool extracts_sources, tsr_error *error);

// Neutral soft boxes over a gradient, with a mean radiance of 1.
environment_map *environment_create_studio(const tsr_context *context, arena *memory, bool extracts_sources,
                                           tsr_error *error);

#endif
