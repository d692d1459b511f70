// Vectors of doubles, for where a float's seven digits run out: far from the origin, and on vast triangles.
#ifndef BASE_DVECTOR_H
#define BASE_DVECTOR_H

#include "base/affine.h"

typedef struct dvec3 {
    double x, y, z;
} dvec3;

static inline dvec3 dvec3_from(vec3 v) {
    return (dvec3){v.x, v.y, v.z};
}

static inline vec3 dvec3_rounded(dvec3 v) {
    return (vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline bool dvec3_is_zero(dvec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline dvec3 dvec3_add(dvec3 a, dvec3 b) {
    return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dvec3 dvec3_subtract(dvec3 a, dvec3 b) {
    return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dvec3 dvec3_scale(dvec3 v, double factor) {
    return (dvec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline dvec3 dvec3_add_scaled(dvec3 a, dvec3 b, double factor) {
    return dvec3_add(a, dvec3_scale(b, factor));
}

static inline double dvec3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dvec3_length(dvec3 v) {
    return sqrt(dvec3_dot(v, v));
}

static inline dvec3 affine_ddirection(const affine *transform, dvec3 v) {
    const dvec3 first = dvec3_scale(dvec3_from(transform->x), v.x);
    return dvec3_add_scaled(dvec3_add_scaled(first, dvec3_from(transform->y), v.y), dvec3_from(transform->z),
                            v.z);
}

static inline dvec3 affine_dpoint(const affine *transform, dvec3 point) {
    return dvec3_add(affine_ddirection(transform, point), dvec3_from(transform->origin));
}

#endif
