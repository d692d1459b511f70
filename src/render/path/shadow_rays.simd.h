// How much of a light reaches a point.
//
// A lamp's shadows are as the rasterizer has them: it passes what casts none, and the backs of one-sided
// faces. The sky and emissive surfaces, which paths also find by running into them, are hidden by all that
// stops a path.
#ifndef RENDER_PATH_SHADOW_RAYS_SIMD_H
#define RENDER_PATH_SHADOW_RAYS_SIMD_H

#include "render/path/vertex.simd.h"
#include "shade/sampling/light_sample.simd.h"

// It is 0 outside `lanes`. `under` are those where the light comes through the surface.
wide_vec3 KERNEL(light_transmittance)(const path_vertex *vertex, const light_sample *arrival, wide_mask under,
                                      wide_mask lanes);

#endif
