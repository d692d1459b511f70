// The alpha of one triangle at a point in each lane, with the same bits as hit_opacity and hit_stops_ray.
#ifndef TRACE_OPACITY_SIMD_H
#define TRACE_OPACITY_SIMD_H

#include "base/wide_vector.h"
#include "world/world.h"

// `weights` are those of the second and third corners.
wide_float KERNEL(triangle_opacity)(const instance *placed, uint32_t triangle, const wide_vec2 *weights);

// Of the rays whose bits are set in `hits`, those that the triangle stops.
uint32_t KERNEL(triangle_stops_rays)(const world *posed, uint32_t instance_index, uint32_t triangle,
                                     const wide_vec2 *weights, const wide_int *seeds, uint32_t hits);

#endif
