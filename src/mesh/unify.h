// Giving a triangulated raw mesh one index a corner: corners at a point share a vertex where all that they
// carry, and their material, is equal. Missing normals and tangents are made on the way.
#ifndef MESH_UNIFY_H
#define MESH_UNIFY_H

#include "mesh/condition.h"
#include "mesh/vertex.h"

typedef struct vertex_recipe {
    vertex_layout layout;
    bool make_normals; // for corners that have none
    bool make_tangents;
    double weld_tolerance; // in the mesh's units
    condition_options options;
} vertex_recipe;

// The raw normals and tangents must be unit, or zero where missing. The draft's triangles are the raw mesh's,
// in order; the numbering of its vertices has gaps and varies from run to run, until it is packed.
bool unify_vertices(const tsr_context *context, arena *memory, const raw_mesh *raw,
                    const vertex_recipe *recipe, mesh *draft, tsr_error *error);

#endif
