// The built-in shapes, centred on the origin with +Y as their axis, with normals, UVs and tangents.
#ifndef MESH_SHAPES_H
#define MESH_SHAPES_H

#include "base/context.h"
#include "mesh/mesh.h"

typedef enum shape_kind {
    SHAPE_PLANE,
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_CAPSULE,
    SHAPE_TORUS,
} shape_kind;

enum { SHAPE_MIN_SEGMENTS = 3, SHAPE_MAX_SEGMENTS = 8192 };

typedef struct shape_options {
    shape_kind kind;
    vec3 size;    // box; a plane uses x and z
    float radius; // sphere, cylinder, cone, capsule; for a torus, of the circle through the tube's middle
    float height; // cylinder, cone; a capsule's includes its ends
    float tube_radius; // torus
    int segments;      // around the axis of a round shape
    bool flat;         // each triangle has its own normal
} shape_options;

const mesh *shape_create(const tsr_context *context, arena *memory, const shape_options *options,
                         tsr_error *error);

#endif
