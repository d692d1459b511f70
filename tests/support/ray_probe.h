// The kernels of trace/ on arrays, for plain code.
#ifndef SUPPORT_RAY_PROBE_H
#define SUPPORT_RAY_PROBE_H

#include "trace/hit.h"
#include "trace/ray_bvh.h"

typedef struct probe_ray {
    vec3 origin, direction;
} probe_ray;

typedef struct probe_result {
    bool found;
    float distance;
    surface_hit hit;
} probe_result;

typedef struct ray_probe {
    const ray_bvh *tree;
    const probe_ray *rays; // each has its index plus one for a seed
    probe_result *results;
    size_t count; // a multiple of MAX_LANES
    bool skips_back_faces, hits_blended;
    bool any_hit; // fills only `found`
} ray_probe;

KERNEL_DECLARE(void, probe_rays, const ray_probe *probe);

// triangle_opacity at each of `count` points, which is a multiple of MAX_LANES.
KERNEL_DECLARE(void, probe_opacity, const instance *placed, uint32_t triangle, const vec2 *weights,
               size_t count, float *opacities);

#endif
