// How far one mesh is from another, by a search that shares nothing with simplification's own.
#ifndef SUPPORT_MESH_DISTANCE_H
#define SUPPORT_MESH_DISTANCE_H

#include "base/context.h"
#include "mesh/mesh.h"

typedef struct mesh_distance {
    double largest, mean;
} mesh_distance;

// From each point to the nearest place on the surface.
bool measure_distance(const tsr_context *context, const vec3 *points, size_t count, const mesh *surface,
                      mesh_distance *distance, tsr_error *error);

#endif
