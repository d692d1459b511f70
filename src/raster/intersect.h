// The point of a triangle that a place in a view shows, in double precision.
#ifndef RASTER_INTERSECT_H
#define RASTER_INTERSECT_H

#include "raster/view.h"

typedef struct triangle_point {
    vec3 weights; // barycentric
    float depth;
} triangle_point;

// Snapping lets a triangle cover places that it just misses. Those get its point nearest to the line of
// sight, because its plane may be far away there.
triangle_point view_intersect(const view *eye, affine world_from_object, const vec3 corners[3], vec2 place);

#endif
