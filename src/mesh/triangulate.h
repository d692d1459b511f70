// Turning a raw mesh's polygons into triangles.
#ifndef MESH_TRIANGULATE_H
#define MESH_TRIANGULATE_H

#include "mesh/condition.h"

// Replaces the corner and face arrays. A face of n corners gives n - 2 triangles, and none if n is below 3.
// Convex quads split on the shorter diagonal in `uv_set`, as MikkTSpace has it, or failing that in space.
bool triangulate(const tsr_context *context, raw_mesh *raw, int uv_set, tsr_error *error);

// (0, 0) where the corner has none.
static inline vec2 raw_corner_uv(const raw_mesh *raw, int set, uint32_t corner) {
    const uint32_t index = (raw->corner_uvs ? raw->corner_uvs : raw->corners)[corner];
    return raw->uvs[set] && index != RAW_NONE ? raw->uvs[set][index] : (vec2){0, 0};
}

// Zero where the corner has none.
static inline vec3 raw_corner_normal(const raw_mesh *raw, uint32_t corner) {
    const uint32_t index = (raw->corner_normals ? raw->corner_normals : raw->corners)[corner];
    return raw->normals && index != RAW_NONE ? raw->normals[index] : vec3_splat(0);
}

// A triangulated raw mesh with one index a corner.
static inline mesh raw_as_mesh(const raw_mesh *raw) {
    return (mesh){.vertex_count = raw->position_count,
                  .primitive_count = raw->face_count,
                  .indices = raw->corners,
                  .positions = raw->positions,
                  .normals = raw->normals,
                  .uvs = {raw->uvs[0], raw->uvs[1]},
                  .tangents = raw->tangents,
                  .colors = raw->colors,
                  .sources = raw->sources};
}

#endif
