// Rotations as unit quaternions.
#ifndef BASE_QUATERNION_H
#define BASE_QUATERNION_H

#include "base/affine.h"

typedef struct quaternion {
    float x, y, z, w;
} quaternion;

static inline quaternion quaternion_identity(void) {
    return (quaternion){0, 0, 0, 1};
}

static inline vec3 quaternion_vector(quaternion q) {
    return (vec3){q.x, q.y, q.z};
}

static inline quaternion quaternion_inverse(quaternion q) {
    return (quaternion){-q.x, -q.y, -q.z, q.w};
}

static inline float quaternion_dot(quaternion a, quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline quaternion quaternion_scale(quaternion q, float factor) {
    return (quaternion){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

// a + b * factor
static inline quaternion quaternion_add_scaled(quaternion a, quaternion b, float factor) {
    return (quaternion){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor, a.w + b.w * factor};
}

// `inner` first, then `outer`.
static inline quaternion quaternion_compose(quaternion outer, quaternion inner) {
    const vec3 a = quaternion_vector(outer);
    const vec3 b = quaternion_vector(inner);
    const vec3 v = vec3_add_scaled(vec3_add_scaled(vec3_cross(a, b), a, inner.w), b, outer.w);
    return (quaternion){v.x, v.y, v.z, outer.w * inner.w - vec3_dot(a, b)};
}

static inline vec3 quaternion_rotate(quaternion q, vec3 v) {
    const vec3 twice = vec3_scale(vec3_cross(quaternion_vector(q), v), 2);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(quaternion_vector(q), twice));
}

// The identity when `q` has no length.
quaternion quaternion_normalize(quaternion q);

// About a unit axis, in radians.
quaternion quaternion_about(vec3 axis, float angle);

// The shortest turn from one direction to another; neither need be of unit length.
quaternion quaternion_between(vec3 from, vec3 to);

// About X, then Y, then Z, as affine_rotation; and back, with Y from -90 to 90.
quaternion quaternion_from_degrees(vec3 degrees);
vec3 quaternion_to_degrees(quaternion q);

// At a steady rate, the short way round.
quaternion quaternion_slerp(quaternion from, quaternion to, float share);

affine affine_from_quaternion(quaternion q);

// Keeps the direction of X and the plane of X and Y, and drops scale and shear. A mirror is taken to be in Z.
quaternion quaternion_from_affine(affine transform);

#endif
