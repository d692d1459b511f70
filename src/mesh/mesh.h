// A mesh as the renderer reads it: indexed, in separate streams, with one material.
#ifndef MESH_MESH_H
#define MESH_MESH_H

#include "base/arena.h"
#include "base/vector.h"

typedef enum mesh_topology { MESH_TRIANGLES, MESH_LINES, MESH_POINTS } mesh_topology;

enum {
    MESH_MAX_TRIANGLES = 200 * 1000 * 1000, // and as many vertices
    MESH_UV_SETS = 2,
    CLUSTER_TRIANGLES = 64,
    PATCH_CLUSTERS = 16,
    PATCH_TRIANGLES = CLUSTER_TRIANGLES * PATCH_CLUSTERS,
};

// Triangles are ordered so that each run of CLUSTER_TRIANGLES (a cluster) and each run of PATCH_TRIANGLES (a
// patch) is compact in space. A patch holds its clusters' bounds side by side, for kernels; those past the
// mesh's end are zero.
typedef struct mesh_patch {
    float low[3][PATCH_CLUSTERS], high[3][PATCH_CLUSTERS];
    // Every face normal of a cluster is within an angle of this unit axis. The sine of that angle is 2 when
    // it reaches 90 degrees, or when a face is too thin to have a dependable normal.
    float cone_axis[3][PATCH_CLUSTERS], cone_sine[PATCH_CLUSTERS];
    box bounds;
} mesh_patch;

static inline void mesh_patch_set_cluster(mesh_patch *patch, int slot, box bounds) {
    for (int axis = 0; axis < 3; axis++) {
        patch->low[axis][slot] = vec3_component(bounds.low, axis);
        patch->high[axis][slot] = vec3_component(bounds.high, axis);
    }
}

// Every array is in an arena, and every number is finite.
typedef struct mesh {
    mesh_topology topology;
    uint32_t vertex_count;
    uint32_t primitive_count;
    uint32_t *indices; // 3, 2 or 1 a primitive; a triangle's front is counter-clockwise
    vec3 *positions;
    vec3 *normals;           // unit; NULL: each triangle is flat, and points and lines are unlit
    vec2 *uvs[MESH_UV_SETS]; // (0, 0) is the image's top left; each may be NULL
    vec4 *tangents;          // unit, along +u; w * cross(normal, tangent) points up the image; may be NULL
    vec4 *colors;            // linear RGBA; may be NULL
    uint32_t *sources; // of a mesh that can be posed, the vertex of the file that each came from; may be NULL
    mesh_patch *patches; // of triangles, and of a large cloud of points (mesh/cloud.h)
    box bounds;
} mesh;

static inline uint32_t mesh_triangle_count(const mesh *shape) {
    return shape->topology == MESH_TRIANGLES ? shape->primitive_count : 0;
}

static inline uint32_t mesh_patch_count(const mesh *shape) {
    return (mesh_triangle_count(shape) + PATCH_TRIANGLES - 1) / PATCH_TRIANGLES;
}

#endif
