// A vector in each lane.
#ifndef BASE_WIDE_VECTOR_H
#define BASE_WIDE_VECTOR_H

#include "base/affine.h"
#include "base/wide.h"

typedef struct wide_vec2 {
    wide_float x, y;
} wide_vec2;

typedef struct wide_vec3 {
    wide_float x, y, z;
} wide_vec3;

WIDE_INLINE wide_vec2 wide2_add(wide_vec2 a, wide_vec2 b) {
    return (wide_vec2){a.x + b.x, a.y + b.y};
}

// a + b * factor
WIDE_INLINE wide_vec2 wide2_add_scaled(wide_vec2 a, wide_vec2 b, wide_float factor) {
    return (wide_vec2){a.x + b.x * factor, a.y + b.y * factor};
}

WIDE_INLINE wide_vec3 wide3_load(const float components[3][MAX_LANES]) {
    return (wide_vec3){wide_load(components[0]), wide_load(components[1]), wide_load(components[2])};
}

WIDE_INLINE void wide3_store(float components[3][MAX_LANES], wide_vec3 v) {
    wide_store(components[0], v.x);
    wide_store(components[1], v.y);
    wide_store(components[2], v.z);
}

WIDE_INLINE wide_vec3 wide3_splat(vec3 v) {
    return (wide_vec3){wide_splat(v.x), wide_splat(v.y), wide_splat(v.z)};
}

WIDE_INLINE wide_vec3 wide3_grey(wide_float value) {
    return (wide_vec3){value, value, value};
}

WIDE_INLINE vec3 wide3_lane(wide_vec3 v, int lane) {
    return (vec3){v.x[lane], v.y[lane], v.z[lane]};
}

WIDE_INLINE void wide3_set_lane(wide_vec3 *v, int lane, vec3 value) {
    v->x[lane] = value.x;
    v->y[lane] = value.y;
    v->z[lane] = value.z;
}

// Reads one float past the last vector, which arenas allow for.
WIDE_INLINE wide_vec3 wide3_gather(const vec3 *vectors, wide_int index) {
    wide_float columns[4];
    wide_gather_rows(&vectors->x, index + index + index, columns);
    return (wide_vec3){columns[0], columns[1], columns[2]};
}

WIDE_INLINE wide_vec3 wide3_add(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

WIDE_INLINE wide_vec3 wide3_subtract(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE wide_vec3 wide3_multiply(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

WIDE_INLINE wide_vec3 wide3_scale(wide_vec3 v, wide_float factor) {
    return (wide_vec3){v.x * factor, v.y * factor, v.z * factor};
}

WIDE_INLINE wide_vec3 wide3_negate(wide_vec3 v) {
    return (wide_vec3){-v.x, -v.y, -v.z};
}

// a + b * factor
WIDE_INLINE wide_vec3 wide3_add_scaled(wide_vec3 a, wide_vec3 b, wide_float factor) {
    return wide3_add(a, wide3_scale(b, factor));
}

WIDE_INLINE wide_vec3 wide3_lerp(wide_vec3 from, wide_vec3 to, wide_float share) {
    return wide3_add_scaled(from, wide3_subtract(to, from), share);
}

WIDE_INLINE wide_vec3 wide3_select(wide_mask mask, wide_vec3 yes, wide_vec3 no) {
    return (wide_vec3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                       wide_select(mask, yes.z, no.z)};
}

WIDE_INLINE wide_vec3 wide3_abs(wide_vec3 v) {
    return (wide_vec3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}

WIDE_INLINE wide_vec3 wide3_min(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){wide_min(a.x, b.x), wide_min(a.y, b.y), wide_min(a.z, b.z)};
}

WIDE_INLINE wide_float wide3_largest(wide_vec3 v) {
    return wide_max(wide_max(v.x, v.y), v.z);
}

WIDE_INLINE wide_float wide3_dot(wide_vec3 a, wide_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WIDE_INLINE wide_vec3 wide3_cross(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

WIDE_INLINE wide_float wide3_length(wide_vec3 v) {
    return wide_sqrt(wide3_dot(v, v));
}

// Zero stays zero.
WIDE_INLINE wide_vec3 wide3_normalize(wide_vec3 v) {
    return wide3_scale(v, wide_inverse_sqrt(wide_clamp(wide3_dot(v, v), FLT_MIN, FLT_MAX)));
}

// `fallback` where `v` has no direction.
WIDE_INLINE wide_vec3 wide3_normalize_or(wide_vec3 v, wide_vec3 fallback) {
    return wide3_select(wide_less(wide_splat(FLT_MIN), wide3_dot(v, v)), wide3_normalize(v), fallback);
}

WIDE_INLINE wide_vec3 wide3_negate_where(wide_mask mask, wide_vec3 v) {
    return wide3_select(mask, wide3_negate(v), v);
}

// The same sums in the same order as affine_direction and affine_point.
WIDE_INLINE wide_vec3 wide3_transform_direction(const affine *transform, wide_vec3 v) {
    const wide_vec3 along_x = wide3_scale(wide3_splat(transform->x), v.x);
    return wide3_add_scaled(wide3_add_scaled(along_x, wide3_splat(transform->y), v.y),
                            wide3_splat(transform->z), v.z);
}

WIDE_INLINE wide_vec3 wide3_transform_point(const affine *transform, wide_vec3 point) {
    return wide3_add(wide3_transform_direction(transform, point), wide3_splat(transform->origin));
}

#endif
