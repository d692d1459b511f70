// A transform as a scene file writes it.
#ifndef SCENE_PLACEMENT_H
#define SCENE_PLACEMENT_H

#include "base/matrix.h"
#include "base/quaternion.h"

// Scale, shear and rotation act about the pivot, in that order; then comes the translation.
typedef struct placement {
    vec3 scale, rotate, translate;
    vec3 pivot;
    vec3 shear;            // x per y, x per z, y per z
    quaternion quaternion; // unless all zero, it stands in place of `rotate`
    matrix4 matrix;        // and this in place of everything
} placement;

static inline affine affine_from_placement(const placement *place) {
    if (place->matrix.at[3][3] != 0) {
        return affine_from_matrix4(&place->matrix);
    }
    const bool has_quaternion = quaternion_dot(place->quaternion, place->quaternion) > 0;
    const vec3 size = place->scale;
    const affine stretch = {.x = {size.x, 0, 0},
                            .y = {place->shear.x * size.y, size.y, 0},
                            .z = {place->shear.y * size.z, place->shear.z * size.z, size.z}};
    affine transform = affine_compose(
        has_quaternion ? affine_from_quaternion(place->quaternion) : affine_rotation(place->rotate), stretch);
    transform.origin =
        vec3_add(place->translate, vec3_subtract(place->pivot, affine_direction(transform, place->pivot)));
    return transform;
}

#endif
