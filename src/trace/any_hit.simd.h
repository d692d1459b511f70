// Whether segments of rays are blocked, a ray to a lane. Rays that start and point alike are fastest.
#ifndef TRACE_ANY_HIT_SIMD_H
#define TRACE_ANY_HIT_SIMD_H

#include "base/wide_vector.h"
#include "trace/world_bvh.h"

// The points origin + t * direction for t above 0 and up to `length`, in world space.
typedef struct wide_ray {
    wide_vec3 origin; // must be clear of the surface that it leaves
    wide_vec3 direction;
    wide_float length; // FLT_MAX: no end
    wide_int seed;     // for blended surfaces, as in hit_stops_ray
} wide_ray;

// Stochastic transmission: the rays that go through an instance of glass, which are an even share of any run
// of seeds. Seed 0 is stopped by half or more.
WIDE_INLINE wide_mask rays_transmitted(const world_bvh *tree, uint32_t index, wide_int seed) {
    const wide_uint turns = (wide_uint)seed * 0xc13fa9a9U + index * 0x91e10da6U;
    const wide_float share = wide_from_int((wide_int)(turns >> 8)) * 0x1p-24F;
    return wide_less(wide_select(wide_int_equal(seed, wide_int_splat(0)), wide_splat(0.5F), share),
                     wide_splat(tree->instances[index].transmittance));
}

// Of the rays whose bits are set in `lanes`, those that are blocked. Both sides of a triangle block, unless
// the rays seek lights, and no ray passes between two triangles of a mesh that share an edge.
uint32_t KERNEL(trace_any_hit)(const world_bvh *tree, const wide_ray *rays, uint32_t lanes);

#endif
