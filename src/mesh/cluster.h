// Ordering a mesh's triangles into compact clusters and patches, and bounding them.
#ifndef MESH_CLUSTER_H
#define MESH_CLUSTER_H

#include "base/context.h"
#include "mesh/mesh.h"

// Reorders the triangles, then does mesh_bound.
bool mesh_cluster(const tsr_context *context, arena *memory, mesh *shape, tsr_error *error);

// Sets `bounds` and `patches` for the primitives in their present order.
bool mesh_bound(const tsr_context *context, arena *memory, mesh *shape, tsr_error *error);

#endif
