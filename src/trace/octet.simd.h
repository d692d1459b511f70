// A node's eight children, or a leaf's eight triangles, are tested in parts of as many floats as the
// instruction set has lanes, but no more than eight. The operations are base/wide.h's, and
//
//   part_append(list, bits, values)   stores the chosen values in order, and may overwrite a whole part
#ifndef TRACE_OCTET_SIMD_H
#define TRACE_OCTET_SIMD_H

#include "base/wide.h"
#include "mesh/bvh.h"

#if LANES == 16 && defined(__AVX512F__)
enum { OCTET_PART = 8 };
typedef __m256 octet_part;
#define part_splat _mm256_set1_ps
#define part_load _mm256_loadu_ps
#define part_store _mm256_storeu_ps
#define part_min _mm256_min_ps
#define part_max _mm256_max_ps
#define part_sqrt _mm256_sqrt_ps
#define part_abs(value) _mm256_andnot_ps(_mm256_set1_ps(-0.0F), value)
#define part_bits_less(a, b) ((uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)))
#define part_bits_less_equal(a, b) ((uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ)))
#define part_append(list, bits, values) part_store(list, _mm256_maskz_compress_ps((__mmask8)(bits), values))
#elif LANES == 16 // AVX-512 in plain C, for the check of determinism
enum { OCTET_PART = 1 };
typedef float octet_part;
#define part_splat(value) (value)
#define part_load(values) (*(values))
#define part_store(values, stored) (*(values) = (stored))
#define part_min min_float
#define part_max max_float
#define part_sqrt sqrtf
#define part_abs fabsf
#define part_bits_less(a, b) ((uint32_t)((a) < (b)))
#define part_bits_less_equal(a, b) ((uint32_t)((a) <= (b)))
#define part_append(list, bits, values) ((void)(bits), part_store(list, values))
#else
enum { OCTET_PART = LANES };
typedef wide_float octet_part;
#define part_splat wide_splat
#define part_load wide_load
#define part_store wide_store
#define part_min wide_min
#define part_max wide_max
#define part_sqrt wide_sqrt
#define part_abs wide_abs
#define part_bits_less(a, b) wide_bits(wide_less(a, b))
#define part_bits_less_equal(a, b) wide_bits(wide_less_equal(a, b))
#if LANES == 8
#define part_append(list, bits, values)                                                                      \
    wide_store(list, (wide_float)wide_pack(wide_mask_from_bits(bits), (wide_int)(values)))
#else
// Without a shuffle by variable, each value is stored on the place after the last that was chosen.
WIDE_INLINE void part_append(float *list, uint32_t bits, wide_float values) {
    list[0] = values[0];
    list += bits & 1;
    list[0] = values[1];
    list += bits >> 1 & 1;
    list[0] = values[2];
    list[bits >> 2 & 1] = values[3];
}
#endif
#endif

enum { PART_BITS = (1 << OCTET_PART) - 1 };

typedef struct part_vec3 {
    octet_part x, y, z;
} part_vec3;

// The points of three rows that are `stride` floats apart, as offsets from `origin`.
WIDE_INLINE part_vec3 part3_offsets(const float *rows, size_t stride, vec3 origin) {
    return (part_vec3){part_load(rows) - origin.x, part_load(rows + stride) - origin.y,
                       part_load(rows + 2 * stride) - origin.z};
}

WIDE_INLINE part_vec3 part3_add(part_vec3 a, part_vec3 b) {
    return (part_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

WIDE_INLINE part_vec3 part3_subtract(part_vec3 a, part_vec3 b) {
    return (part_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE part_vec3 part3_cross(part_vec3 a, part_vec3 b) {
    return (part_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

WIDE_INLINE octet_part part3_dot_each(part_vec3 a, part_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WIDE_INLINE octet_part part3_dot(part_vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Adds `first` plus the place of each of eight bits to a list, which has room for MAX_LANES more. Returns its
// new length.
WIDE_INLINE int octet_append(int32_t *list, int length, uint32_t bits, int32_t first) {
#if LANES == 4
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        list[length] = first + slot;
        length += (int)(bits >> slot & 1);
    }
    return length;
#else
    wide_int_store(list + length, wide_pack(wide_mask_from_bits(bits), wide_lane_numbers() + first));
    return length + __builtin_popcount(bits);
#endif
}

// The boxes of a part of a node's children, or of a leaf's triangles, with the axes in a given order.
typedef struct part_boxes {
    octet_part low[3], high[3];
} part_boxes;

WIDE_INLINE part_boxes boxes_of_children(const bvh_node *node, int first, const int axes[3]) {
    part_boxes boxes;
    for (int axis = 0; axis < 3; axis++) {
        boxes.low[axis] = part_load(node->low[axes[axis]] + first);
        boxes.high[axis] = part_load(node->high[axes[axis]] + first);
    }
    return boxes;
}

WIDE_INLINE part_boxes boxes_of_triangles(bvh_leaf leaf, int first, const int axes[3]) {
    part_boxes boxes;
    for (int axis = 0; axis < 3; axis++) {
        const octet_part a = part_load(leaf_row(leaf, 0, axes[axis]) + first);
        const octet_part b = part_load(leaf_row(leaf, 1, axes[axis]) + first);
        const octet_part c = part_load(leaf_row(leaf, 2, axes[axis]) + first);
        boxes.low[axis] = part_min(a, part_min(b, c));
        boxes.high[axis] = part_max(a, part_max(b, c));
    }
    return boxes;
}

// A bit for each interval that meets the one from `from` to `to`.
WIDE_INLINE uint32_t intervals_meet(octet_part low, octet_part high, float from, float to) {
    return part_bits_less_equal(low, part_splat(to)) & part_bits_less_equal(part_splat(from), high);
}

WIDE_INLINE uint32_t boxes_meet(const part_boxes *boxes, const box *bounds) {
    return intervals_meet(boxes->low[0], boxes->high[0], bounds->low.x, bounds->high.x) &
           intervals_meet(boxes->low[1], boxes->high[1], bounds->low.y, bounds->high.y) &
           intervals_meet(boxes->low[2], boxes->high[2], bounds->low.z, bounds->high.z);
}

// The bits of a part that stand for one of `count` items.
WIDE_INLINE uint32_t part_in_use(uint32_t count, int first) {
    return ((1U << count) - 1) >> first & PART_BITS;
}

#endif
