// The short path for a large indexed mesh that lacks only normals, such as a scan.
//
// Most of its vertices are plain: their faces close around them, are smooth together, and fall to one task.
// Those need no welding and no lists of corners, only a sum. The triangles at the rest go the long way.
#ifndef MESH_PLAIN_H
#define MESH_PLAIN_H

#include "mesh/unify.h"

// As unify_vertices, for a raw mesh with one index a corner and one material, whose triangles are in compact
// runs. The draft may use the raw mesh's corners.
bool unify_plain_vertices(const tsr_context *context, arena *memory, raw_mesh *raw,
                          const vertex_recipe *recipe, mesh *draft, tsr_error *error);

#endif
