// Vertex normals: the mean of the faces that are smooth together, each weighted by its angle at the vertex,
// so that it does not matter how a polygon was cut (Thuermer and Wuethrich 1998).
#ifndef MESH_NORMALS_H
#define MESH_NORMALS_H

#include "mesh/condition.h"
#include "mesh/fan.h"

typedef struct face_shape {
    vec3 normal;        // zero for a degenerate triangle
    uint16_t angles[2]; // at the first two corners; UINT16_MAX is a half turn
} face_shape;

typedef struct smoothing {
    normal_mode mode;
    const uint32_t *groups; // by triangle; NULL: by the crease angle
    float crease_cosine, half_crease_cosine;
    face_shape *faces;
} smoothing;

// Of `count` triangles from `first`.
void measure_faces(const raw_mesh *raw, size_t first, size_t count, face_shape *faces);

// Never zero.
static inline float face_weight(const face_shape *face, uint32_t corner) {
    const int angles[3] = {face->angles[0], face->angles[1], UINT16_MAX - face->angles[0] - face->angles[1]};
    return (float)max_int(angles[corner], 1);
}

// For a triangulated mesh. Allocates `faces` in `memory`.
bool smoothing_prepare(const tsr_context *context, arena *memory, const raw_mesh *raw,
                       condition_options options, smoothing *rule, tsr_error *error);

// The short way: true, with the normal, if all of the fan is plainly smooth together.
bool fan_common_normal(const smoothing *rule, const fan *around, vec3 *normal);

// Gives each corner whose normal is zero a unit one.
void fan_make_normals(const smoothing *rule, const junctions *joined, fan *around);

// The angle from 0 to pi with this sine, not negative, and cosine, at any common scale; to about 1e-5.
// Without branches, so that loops over it vectorise.
static inline float corner_angle(float sine, float cosine) {
    const float across = fabsf(cosine);
    const float t = (sine - across) / (sine + across + FLT_MIN); // tan(acute angle - pi / 4)
    const float s = t * t;
    const float arctangent =
        t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    return PI_F / 2 + copysignf(PI_F / 4 - arctangent, -cosine);
}

#endif
