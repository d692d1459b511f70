// Affine transforms. Name them destination_from_source, so that chains check by eye:
//     view_from_object = affine_compose(view_from_world, world_from_object)
#ifndef BASE_AFFINE_H
#define BASE_AFFINE_H

#include "base/vector.h"

// The images of the three axes and of the origin.
typedef struct affine {
    vec3 x, y, z, origin;
} affine;

static inline affine affine_identity(void) {
    return (affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
}

static inline vec3 affine_direction(affine transform, vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(transform.x, v.x), transform.y, v.y), transform.z, v.z);
}

static inline vec3 affine_point(affine transform, vec3 point) {
    return vec3_add(affine_direction(transform, point), transform.origin);
}

static inline vec3 affine_axis_lengths(affine transform) {
    return (vec3){vec3_length(transform.x), vec3_length(transform.y), vec3_length(transform.z)};
}

affine affine_translation(vec3 offset);
affine affine_scaling(vec3 factors);

// About X, then Y, then Z.
affine affine_rotation(vec3 degrees);

// Scales, then turns by a quaternion (x, y, z, w) of any length, then moves.
affine affine_from_parts(vec3 translation, vec4 rotation, vec3 scale);

// `inner` first, then `outer`.
affine affine_compose(affine outer, affine inner);

// Negative for a transform that mirrors, and so reverses the winding of triangles.
double affine_determinant(affine transform);

// All zero if the transform flattens space.
affine affine_inverse(affine transform);

// Carries normals to the same side of the transformed surface, at about unit length.
affine affine_for_normals(affine transform);

box affine_box(affine transform, box bounds);

#endif
