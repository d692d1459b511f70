// The light that comes from all around: uniform ambient light and the environment, as far as AO lets them in.
#ifndef SHADE_AMBIENT_SIMD_H
#define SHADE_AMBIENT_SIMD_H

#include "shade/brdf.simd.h"
#include "shade/shader.h"

// Looks up the first `count` lanes in the frame's AO.
void KERNEL(ambient_occlusion)(const shader *frame, int worker, const surface *point, const brdf *model,
                               int count, ao_answer *answer);

// What an open white diffuse surface with this normal shows.
wide_vec3 KERNEL(ambient_irradiance)(const shader *frame, const wide_vec3 *normal);

// The radiance towards the eye. `outputs` says which parts of `occlusion` are filled in.
wide_vec3 KERNEL(light_ambiently)(const shader *frame, const surface *point, const finish *look,
                                  const brdf *model, const ao_answer *occlusion, unsigned outputs);

#endif
