// Small vectors and axis-aligned boxes.
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include "base/elementary.h"

#include <float.h>
#include <stdbool.h>

typedef struct vec2 {
    float x, y;
} vec2;

// Also a linear RGB colour.
typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct vec4 {
    float x, y, z, w;
} vec4;

static inline bool vec2_equal(vec2 a, vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static inline vec3 vec3_splat(float value) {
    return (vec3){value, value, value};
}

static inline float vec3_component(vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline bool vec3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_subtract(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_multiply(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec3 vec3_scale(vec3 v, float factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

// a + b * factor
static inline vec3 vec3_add_scaled(vec3 a, vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline vec3 vec3_lerp(vec3 from, vec3 to, float share) {
    return vec3_add_scaled(from, vec3_subtract(to, from), share);
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){min_float(a.x, b.x), min_float(a.y, b.y), min_float(a.z, b.z)};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){max_float(a.x, b.x), max_float(a.y, b.y), max_float(a.z, b.z)};
}

static inline vec3 vec3_abs(vec3 v) {
    return (vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static inline float vec3_largest(vec3 v) {
    return max_float(v.x, max_float(v.y, v.z));
}

static inline float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Squares in double, so that the cross products of very small and very large triangles have a length too.
static inline float vec3_length(vec3 v) {
    const double x = v.x;
    const double y = v.y;
    const double z = v.z;
    return (float)sqrt(x * x + y * y + z * z);
}

// `fallback` when `v` has no direction.
static inline vec3 vec3_normalize_or(vec3 v, vec3 fallback) {
    const float length = vec3_length(v);
    return length >= FLT_MIN && length <= FLT_MAX ? (vec3){v.x / length, v.y / length, v.z / length}
                                                  : fallback;
}

// Zero when `v` has no direction.
static inline vec3 vec3_normalize(vec3 v) {
    return vec3_normalize_or(v, vec3_splat(0));
}

// Some unit vector at right angles to the unit vector `v`.
static inline vec3 vec3_perpendicular(vec3 v) {
    return vec3_normalize(vec3_cross(fabsf(v.y) < 0.9F ? (vec3){0, 1, 0} : (vec3){0, 0, -1}, v));
}

static inline bool vec3_is_finite(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

typedef struct box {
    vec3 low, high;
} box;

static inline box box_empty(void) {
    return (box){vec3_splat(FLT_MAX), vec3_splat(-FLT_MAX)};
}

static inline bool box_is_empty(box bounds) {
    return bounds.low.x > bounds.high.x;
}

static inline box box_union(box a, box b) {
    return (box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline box box_include(box bounds, vec3 point) {
    return box_union(bounds, (box){point, point});
}

static inline vec3 box_center(box bounds) {
    return vec3_scale(vec3_add(bounds.low, bounds.high), 0.5F);
}

static inline vec3 box_size(box bounds) {
    return vec3_subtract(bounds.high, bounds.low);
}

// Bits 0, 1 and 2 of `index` choose the high side in x, y and z.
static inline vec3 box_corner(box bounds, int index) {
    return (vec3){index & 1 ? bounds.high.x : bounds.low.x, index & 2 ? bounds.high.y : bounds.low.y,
                  index & 4 ? bounds.high.z : bounds.low.z};
}

#endif
