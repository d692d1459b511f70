// What incoherent rays hit. Each goes through the tree alone, so its result depends on no other lane.
//
// No ray passes between triangles of a mesh that share an edge or a corner. Of two instances that rounding
// cannot tell apart, such as a decal and its wall, the later one is hit, unless it is glass that rests on
// something else; within one instance, the later triangle wins an exact tie.
#ifndef TRACE_CLOSEST_HIT_SIMD_H
#define TRACE_CLOSEST_HIT_SIMD_H

#include "trace/any_hit.simd.h"
#include "trace/ray_bvh.h"

// trace/hit.h's surface_hit, a ray to a lane. A miss has instance -1, the ray's length, and zeros.
typedef struct wide_hit {
    wide_int instance, triangle;
    wide_float weight[2]; // barycentric, of the second and third corners
    wide_float distance;  // in lengths of the ray's direction
    uint32_t back;        // a bit for each lane
} wide_hit;

// Without any, both sides of every surface but the `shadow_only` ones are hit. Masks are always tested.
typedef enum trace_option {
    TRACE_SKIP_BACK_FACES = 1, // of one-sided materials, as the rasterizer does
    TRACE_HIT_BLENDED = 2,     // whatever their alpha; otherwise it is stochastic, by the ray's seed
    TRACE_HIT_SHADOW_ONLY = 4,
    TRACE_TOWARDS_LIGHT = 8, // as RAYS_SEEK_LIGHTS
    TRACE_SKIP_TRANSMISSIVE = 16,
    TRACE_ONLY_TRANSMISSIVE = 32,
} trace_option;

// Of the rays whose bits are set in `lanes`, those that hit. `options` is a set of trace_option.
uint32_t KERNEL(trace_closest_hit)(const ray_bvh *tree, const wide_ray *rays, uint32_t lanes,
                                   unsigned options, wide_hit *hits);

// The same bits, found sooner.
uint32_t KERNEL(trace_occluded)(const ray_bvh *tree, const wide_ray *rays, uint32_t lanes, unsigned options);

#endif
