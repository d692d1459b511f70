// The light of emissive surfaces, for the bounce. A gather's few directions meet a small emitter by luck,
// which leaves blotches. So emitters are also sampled with shadow rays, and the two are weighted by multiple
// importance sampling.
#ifndef INDIRECT_GLOW_H
#define INDIRECT_GLOW_H

#include "shade/sampling/light_tree.h"
#include "trace/hit.h"
#include "trace/ray_bvh.h"

typedef struct glow_estimator {
    const light_tree *emitters;
    const ray_bvh *bvh; // NULL if there are none
    float reach;        // further emitters do not count
    int sample_count;   // a multiple of MAX_LANES
    int gather_count;   // of the cosine-distributed directions that it shares the work with; may be 0
} glow_estimator;

// The samples' part of the irradiance, over pi.
KERNEL_DECLARE(vec3, glow_sample, const glow_estimator *glow, const surface_point *point, uint32_t seed);

// The share of a triangle's emission that counts for a gather's direction, which meets it `offset` away.
KERNEL_DECLARE(float, glow_gather_weight, const glow_estimator *glow, const surface_point *point,
               surface_hit hit, vec3 offset);

#endif
