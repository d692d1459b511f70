// Looking up light in an environment map. Directions are unit vectors in the map's own space.
#ifndef SHADE_ENVIRONMENT_SIMD_H
#define SHADE_ENVIRONMENT_SIMD_H

#include "base/wide_vector.h"

struct environment_map;

// What an open white diffuse surface with this normal shows: irradiance / pi.
wide_vec3 KERNEL(environment_diffuse)(const struct environment_map *map, const wide_vec3 *normal);

// The radiance from around `direction`, averaged over the GGX lobe of this perceptual roughness.
wide_vec3 KERNEL(environment_specular)(const struct environment_map *map, const wide_vec3 *direction,
                                       wide_float roughness);

// The radiance from `direction` at the map's full resolution.
wide_vec3 KERNEL(environment_background)(const struct environment_map *map, const wide_vec3 *direction);

#endif
