// The rays that go on from shaded points: reflected, transmitted, and straight through a blended surface.
#ifndef INDIRECT_SCATTER_SIMD_H
#define INDIRECT_SCATTER_SIMD_H

#include "indirect/secondary_rays.simd.h"

// One batch of fragments, while its rays are followed.
//
// A fragment's rays are made and summed in an order that depends on those rays alone, so its result does not
// depend on the other lanes.
typedef struct ray_work {
    const ray_scene *scene;
    ray_queues *queues;
    int generation; // 0 while the fragments make their first rays
    vec3 radiance[LANES], backdrop[LANES];
} ray_work;

// Points of one instance, with the ray that found each. The first `count` are in use.
typedef struct scatter_points {
    const surface *point;
    const shaded_points *shaded;
    const secondary_ray *rays[LANES];
    int count;
} scatter_points;

// Adds their children to the queue, and the light of those too weak to be worth a ray to the sums.
void KERNEL(scatter_hits)(ray_work *work, const scatter_points *points);

// The same from fragments, which take several rays each.
void KERNEL(scatter_fragments)(ray_work *work, const ray_sources *sources);

#endif
