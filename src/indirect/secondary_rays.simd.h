// Following the rays of a batch of fragments.
#ifndef INDIRECT_SECONDARY_RAYS_SIMD_H
#define INDIRECT_SECONDARY_RAYS_SIMD_H

#include "indirect/radiance.simd.h"
#include "indirect/secondary_rays.h"
#include "raster/samples.h"

typedef struct traced_light {
    wide_vec3 radiance;
    wide_vec3
        backdrop; // the share of the picture's background that shows through, unless that is the environment
} traced_light;

// Fragments that need rays, and how they sample their pixels.
typedef struct ray_sources {
    const surface *point;
    const shaded_points *shaded;
    int count;
    const view *eye;
    const sample_pattern *samples;
    wide_int coverage;
} ray_sources;

traced_light KERNEL(trace_from_fragments)(const ray_scene *scene, int worker, const ray_sources *sources);

#endif
