// One task's share of a tessellation. A walk is made twice: to count the triangles, and then to write them.
// Judging edges is most of the work, so the first keeps its verdicts, a bit each, for later walks.
#ifndef MESH_DISPLACE_WALK_H
#define MESH_DISPLACE_WALK_H

#include "base/array.h"
#include "mesh/displace/facet.h"
#include "mesh/vertex.h"

// A run of base triangles, or one branch of a large one: the part reached by taking, at each of its first
// `depth` cuts, the half that the next bit of `branch` names, from the highest.
typedef struct displace_task {
    uint32_t first, count;
    uint32_t branch, depth;
    uint32_t first_coarse; // the first coarse triangle that begins in it
    const uint8_t *coarse_verdicts;
} displace_task;

typedef struct walk_result {
    uint32_t first_triangle, triangle_count;
    uint32_t first_vertex, vertex_count;
    mesh_vertex *vertices;   // from malloc
    ARRAY(uint8_t) verdicts; // of this stage
} walk_result;

typedef struct tessellation {
    const displacement *source;
    const displace_view *view; // NULL for the coarse mesh
    walk_result *results;      // by task
    _Atomic uint64_t counted;  // counting stops soon after this passes the limit
    displaced_mesh *output;
} tessellation;

// Sets the result's `triangle_count` and `verdicts`.
bool walk_to_count(tessellation *work, size_t task, tsr_error *error);

// Writes indices, counted from the task's own first vertex, and parents; sets `vertices` and `vertex_count`.
bool walk_to_write(tessellation *work, size_t task, tsr_error *error);

#endif
