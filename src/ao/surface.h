// A point on a triangle, as every AO method sees it: where its rays start, its horizon, and its opacity.
#ifndef AO_SURFACE_H
#define AO_SURFACE_H

#include "ao/ao.h"

// Names a point whatever the camera.
typedef struct surface_site {
    uint32_t instance, triangle;
    float weight[2]; // barycentric, of the second and third corners
    bool back;
} surface_site;

static inline surface_site query_site(const ao_query *query, int lane) {
    return (surface_site){query->instance,
                          (uint32_t)query->triangle[lane],
                          {query->weight[0][lane], query->weight[1][lane]},
                          query->back[lane] != 0};
}

// In world space. The hemisphere is the one around `normal`, and directions in it that pass under the
// triangle's own plane count neither as open nor as blocked.
typedef struct surface_point {
    vec3 position;    // clear of the triangle and its edges by a little more than rounding can undo
    vec3 normal;      // unit, interpolated
    vec3 face_normal; // unit, on the same side
} surface_point;

surface_point surface_at(const tsr_scene *scene, surface_site site);

// Twice the triangle's area, along its normal.
vec3 triangle_area_vector(const mesh *shape, const affine *world_from_object, uint32_t triangle);

// The share of rays that the point stops: 0 or 1 under ALPHA_MASK, and its alpha under ALPHA_BLEND.
float surface_opacity(const instance *placed, uint32_t triangle, float second_weight, float third_weight);

// An estimate over the whole instance.
float surface_mean_opacity(const instance *placed);

// Whether one ray is stopped. Rays with different seeds draw different lots at a blended surface; seed 0 is
// stopped by an alpha of one half or more.
bool surface_stops_ray(const tsr_scene *scene, surface_site site, uint32_t seed);

#endif
