// Where a ray or a pixel meets a triangle, one at a time: where further rays start, and how much light
// passes.
#ifndef TRACE_HIT_H
#define TRACE_HIT_H

#include "world/world.h"

// Names a point whatever the camera.
typedef struct surface_hit {
    uint32_t instance, triangle;
    float weight[2]; // barycentric, of the second and third corners
    bool back;
} surface_hit;

// In world space. The hemisphere is the one around `normal`, and directions in it that pass under the
// triangle's own plane count neither as open nor as blocked.
typedef struct surface_point {
    vec3 position;    // clear of the triangle and its edges by a little more than rounding can undo
    vec3 normal;      // unit, interpolated
    vec3 face_normal; // unit, on the same side
} surface_point;

surface_point hit_point(const world *posed, surface_hit hit);

// The same at the point of the hit's triangle that is under `position`, whatever the hit's weights. On a vast
// triangle, a position in world space is by far the more exact.
surface_point hit_point_near(const world *posed, surface_hit hit, vec3 position);

// The hit, with the weights of that point.
surface_hit hit_near(const world *posed, surface_hit hit, vec3 position);

// Twice the triangle's area, along its normal.
vec3 triangle_area_vector(const mesh *shape, const affine *world_from_object, uint32_t triangle);

// The share of rays that the point stops: 0 or 1 under ALPHA_MASK, and its alpha under ALPHA_BLEND.
float hit_opacity(const instance *placed, uint32_t triangle, float second_weight, float third_weight);

// An estimate over the whole instance.
float instance_mean_opacity(const instance *placed);

// The share of ambient light that its material lets through the whole instance, on average.
float instance_transmittance(const instance *placed);

// Whether one ray is stopped. A blended surface has stochastic alpha, by the ray's seed; seed 0 is
// stopped by an alpha of one half or more.
bool hit_stops_ray(const world *posed, surface_hit hit, uint32_t seed);
bool opacity_stops_ray(float opacity, surface_hit hit, uint32_t seed);

#endif
