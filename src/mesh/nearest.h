// The triangle nearest to a point.
#ifndef MESH_NEAREST_H
#define MESH_NEAREST_H

#include "mesh/bvh.h"

// The square of the distance from the origin to the triangle.
float triangle_distance_squared(vec3 a, vec3 b, vec3 c);

// `tree` is from bvh_build_for_mesh. 0 if the mesh has no triangles.
uint32_t mesh_nearest_triangle(const mesh *shape, const bvh *tree, vec3 point);

#endif
