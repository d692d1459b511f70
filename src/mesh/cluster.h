// Ordering a mesh's triangles into compact clusters and patches, and bounding them.
#ifndef MESH_CLUSTER_H
#define MESH_CLUSTER_H

#include "base/context.h"
#include "mesh/mesh.h"

// mesh_order_triangles, then mesh_bound.
bool mesh_cluster(const tsr_context *context, arena *memory, mesh *shape, tsr_error *error);

// Reorders the triangles in place. Each keeps the order of its corners.
bool mesh_order_triangles(const tsr_context *context, mesh *shape, tsr_error *error);

// Sets `bounds` and `patches` for the primitives in their present order.
bool mesh_bound(const tsr_context *context, arena *memory, mesh *shape, tsr_error *error);

// Of `count` points; empty if there are none.
box bounds_of_points(const tsr_context *context, const vec3 *points, size_t count);

#endif
