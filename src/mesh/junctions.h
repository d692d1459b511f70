// Which corners of a list of triangles meet at each point, whatever vertices they name.
#ifndef MESH_JUNCTIONS_H
#define MESH_JUNCTIONS_H

#include "base/vector.h"
#include "mesh/grouping.h"

// A point is named by one of the vertices at it; the other vertices have no corners listed.
typedef struct junctions {
    const uint32_t *indices;
    uint32_t corner_count, vertex_count;
    uint32_t *points; // by vertex
    grouping corners; // by point
} junctions;

// Joins equal positions. Set `indices` and both counts first.
bool junctions_find(const tsr_context *context, arena *memory, const vec3 *positions, junctions *joined,
                    tsr_error *error);

// Also joins points on open edges that are within the tolerance, and moves them together. Detail that is not
// much larger than the tolerance is left alone.
bool junctions_close_gaps(const tsr_context *context, arena *memory, vec3 *positions, double tolerance,
                          junctions *joined, tsr_error *error);

static inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline uint32_t junctions_point(const junctions *joined, uint32_t corner) {
    return joined->points[joined->indices[corner]];
}

#endif
