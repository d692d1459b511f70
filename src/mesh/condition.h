// From polygons as a file has them to meshes as the renderer wants them: weld, triangulate, make normals and
// tangents, split by material, cluster.
#ifndef MESH_CONDITION_H
#define MESH_CONDITION_H

#include "base/context.h"
#include "mesh/mesh.h"

#define RAW_NONE UINT32_MAX

// Each corner has an index into `positions`, which `colors`, `tangents` and `sources` follow. Normals and UVs
// follow it too, unless they have corner indices of their own, where RAW_NONE marks a corner without. Every
// array but `positions` and `corners` may be NULL. The reader has checked that indices are in range and
// numbers finite.
typedef struct raw_mesh {
    arena memory; // holds the arrays; conditioning frees each as soon as it can

    uint32_t position_count, normal_count, uv_count;
    vec3 *positions;
    vec4 *colors;
    uint32_t *sources;
    vec4 *tangents; // used only together with the file's normals
    vec3 *normals;  // of any length; zero counts as missing
    vec2 *uvs[MESH_UV_SETS];

    uint32_t corner_count;
    uint32_t *corners;
    uint32_t *corner_normals;
    uint32_t *corner_uvs;

    uint32_t face_count;
    uint32_t *face_starts;    // face_count + 1 offsets into the corners; NULL: all are triangles
    uint32_t *face_materials; // below material_count; NULL: all 0
    uint32_t *face_smoothing; // faces of one group are smooth together, and group 0 is flat
    uint32_t material_count;  // at least 1
} raw_mesh;

typedef enum normal_mode {
    NORMALS_AUTO, // the file's, else by smoothing groups, else by the crease angle
    NORMALS_FLAT,
    NORMALS_SMOOTH,
} normal_mode;

#define DEFAULT_CREASE_ANGLE 60.0F

typedef struct condition_options {
    normal_mode normals;
    float crease_angle; // degrees; faces that meet at more than this keep a hard edge
    bool tangents;      // make tangents where there are UVs and the file gave none
    int tangent_uv_set;
} condition_options;

// Returns raw->material_count meshes in `memory`, one a material; some may have no triangles. Frees
// raw->memory, also on failure.
mesh *mesh_condition(const tsr_context *context, arena *memory, raw_mesh *raw, condition_options options,
                     tsr_error *error);

#endif
