// The edges of triangles, found by the positions of their ends, so that seams in normals or UVs do not part
// them.
#ifndef MESH_EDGES_H
#define MESH_EDGES_H

#include "base/context.h"
#include "base/lookup.h"
#include "mesh/condition.h"

typedef struct mesh_topology_counts {
    uint64_t edges;
    uint64_t open;         // with one face
    uint64_t non_manifold; // with more than two
    uint64_t inconsistent; // with two that run along it the same way, so that one of them is turned over
    double volume;         // negative if the surface is inside out; of use only when nothing above is wrong
} mesh_topology_counts;

// Of several meshes taken as one surface. Triangles with two corners in one place are left out.
bool mesh_count_topology(const tsr_context *context, const mesh *const *meshes, size_t count,
                         mesh_topology_counts *counts, tsr_error *error);

// How to tell the sides of a mesh's polygons from the diagonals that cut them into triangles.
typedef enum polygon_kind {
    POLYGONS_ARE_TRIANGLES,
    POLYGONS_OF_RECTANGLES, // a built-in plane or box
    POLYGONS_OF_LATHE,      // a built-in round shape
    POLYGONS_LISTED,
} polygon_kind;

typedef struct polygons {
    polygon_kind kind;
    lookup diagonals;     // of the listed kind: by the positions of their ends
    uint64_t fingerprint; // of those
} polygons;

// Triangulates `raw`, and adds the diagonals that this makes. Free those with lookup_free.
bool polygons_triangulate(const tsr_context *context, raw_mesh *raw, int uv_set, polygons *found,
                          tsr_error *error);

typedef struct edge_choice {
    const polygons *faces; // the sides of these; NULL: only features
    float feature_angle;   // features are edges sharper than these degrees, and those without just two faces
} edge_choice;

typedef struct edge_list {
    const uint32_t (*ends)[2]; // vertices
    size_t count;
} edge_list;

bool mesh_list_edges(const tsr_context *context, arena *memory, const mesh *shape, edge_choice choice,
                     edge_list *edges, tsr_error *error);

#endif
