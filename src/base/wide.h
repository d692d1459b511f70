// The wide types that *.simd.c kernels are written over: LANES floats or integers side by side.
//
// C's arithmetic operators work on them, also with a scalar on one side. Comparisons are functions that give
// a wide_mask, which combines with &, | and ~. Every operation gives each lane the same bits on every
// instruction set, whatever its neighbours hold. base/wide/ has the few that need intrinsics:
//
//   wide_less, wide_less_equal, wide_equal     false when either is NaN
//   wide_int_less, wide_int_equal
//   wide_select(mask, yes, no)
//   wide_min, wide_max                         as min_float and max_float: the second on NaN
//   wide_sqrt
//   wide_nearest_int, wide_floor_int           for |x| <= 2^30 only; ties go to even
//   wide_bits(mask), wide_mask_from_bits       lane i is bit i
//   wide_gather_bytes(base, offsets)           32 bits from each byte offset
//   wide_gather_pairs(words, index, &a, &b)    words[index] and words[index + 1]
//   wide_gather_rows(floats, index, columns)   columns[c] = floats[index + c] for c below 4
//   wide_load_rows(floats, index)              four floats from each of the first LANES / 4 indices, in turn
//   wide_permute(values, lanes)                values[lanes[i]] in lane i
//   wide_unzip(a, b, &even, &odd)              the even and the odd lanes of a, and then of b
//   wide_pack(mask, value)                     the chosen lanes moved to the front; the rest are undefined
#ifndef BASE_WIDE_H
#define BASE_WIDE_H

#include "base/kernel.h"

#include <stdint.h>
#include <string.h>

#define WIDE_INLINE static inline __attribute__((always_inline, unused))

typedef float wide_float __attribute__((vector_size(4 * LANES)));
typedef int32_t wide_int __attribute__((vector_size(4 * LANES)));
typedef uint32_t wide_uint __attribute__((vector_size(4 * LANES))); // wraps around; >> brings in zeros

enum { ALL_LANE_BITS = (1 << LANES) - 1 };

// Runs with `index` at each set bit of `bits`, lowest first.
#define FOR_EACH_BIT(index, bits)                                                                            \
    for (uint32_t index##_rest = (bits), (index) = 0;                                                        \
         index##_rest && ((index) = (uint32_t)__builtin_ctz(index##_rest), true);                            \
         index##_rest &= index##_rest - 1)

WIDE_INLINE wide_float wide_splat(float value) {
    return value - (wide_float){0}; // unlike adding, keeps the sign of -0
}

WIDE_INLINE wide_int wide_int_splat(int32_t value) {
    return value + (wide_int){0};
}

// Loads and stores need no alignment.
WIDE_INLINE wide_float wide_load(const float *values) {
    wide_float loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE_INLINE wide_int wide_int_load(const int32_t *values) {
    wide_int loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

typedef wide_float unaligned_wide_float __attribute__((aligned(4)));
typedef wide_int unaligned_wide_int __attribute__((aligned(4)));

WIDE_INLINE void wide_store(float *values, wide_float stored) {
    *(unaligned_wide_float *)values = stored;
}

WIDE_INLINE void wide_int_store(int32_t *values, wide_int stored) {
    *(unaligned_wide_int *)values = stored;
}

// 0, 1, 2, ...
WIDE_INLINE wide_int wide_lane_numbers(void) {
    static const int32_t numbers[MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return wide_int_load(numbers);
}

WIDE_INLINE wide_float wide_from_int(wide_int value) {
    return __builtin_convertvector(value, wide_float);
}

// Towards zero, for |x| <= 2^30 only.
WIDE_INLINE wide_int wide_truncate(wide_float value) {
    return __builtin_convertvector(value, wide_int);
}

#if LANES == 16
#include "base/wide/avx512.h"
#elif LANES == 8
#include "base/wide/avx2.h"
#else
#include "base/wide/baseline.h"
#endif

WIDE_INLINE bool wide_any(wide_mask mask) {
    return wide_bits(mask) != 0;
}

WIDE_INLINE bool wide_all(wide_mask mask) {
    return wide_bits(mask) == ALL_LANE_BITS;
}

// The first `count` lanes.
WIDE_INLINE wide_mask wide_first_lanes(int count) {
    return wide_int_less(wide_lane_numbers(), wide_int_splat(count));
}

WIDE_INLINE wide_int wide_int_select(wide_mask mask, wide_int yes, wide_int no) {
    return (wide_int)wide_select(mask, (wide_float)yes, (wide_float)no);
}

// Zero outside the mask.
WIDE_INLINE wide_float wide_keep(wide_mask mask, wide_float value) {
    return wide_select(mask, value, wide_splat(0));
}

WIDE_INLINE wide_mask wide_is_positive(wide_float value) {
    return wide_less(wide_splat(0), value);
}

WIDE_INLINE wide_mask wide_is_negative(wide_float value) {
    return wide_less(value, wide_splat(0));
}

WIDE_INLINE wide_float wide_abs(wide_float value) {
    return (wide_float)((wide_int)value & INT32_MAX);
}

// NaN gives `low`.
WIDE_INLINE wide_float wide_clamp(wide_float value, float low, float high) {
    return wide_min(wide_max(value, wide_splat(low)), wide_splat(high));
}

WIDE_INLINE wide_float wide_saturate(wide_float value) {
    return wide_clamp(value, 0, 1);
}

WIDE_INLINE wide_float wide_at_least(wide_float value, float low) {
    return wide_max(value, wide_splat(low));
}

WIDE_INLINE wide_int wide_int_clamp(wide_int value, int32_t low, int32_t high) {
    return wide_int_min(wide_int_max(value, wide_int_splat(low)), wide_int_splat(high));
}

// For positive, finite values. This way the division need not wait for the root.
WIDE_INLINE wide_float wide_inverse_sqrt(wide_float value) {
    return wide_sqrt(value) * (1.0F / value);
}

WIDE_INLINE wide_float wide_lerp(wide_float from, wide_float to, wide_float share) {
    return from + (to - from) * share;
}

// Of all the lanes, which must hold no NaN.
WIDE_INLINE float wide_greatest(wide_float values) {
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
        values = wide_max(values, (wide_float)wide_permute((wide_int)values, wide_lane_numbers() ^ distance));
    }
    return values[0];
}

// As floor_to_int: saturates at +-2^30, and NaN gives -2^30.
WIDE_INLINE wide_int wide_floor_to_int(wide_float value) {
    return wide_floor_int(wide_clamp(value, -0x1p30F, 0x1p30F));
}

WIDE_INLINE wide_int wide_int_gather(const int32_t *values, wide_int index) {
    return wide_gather_bytes(values, index * 4);
}

// For indices below `count`, which is a constant.
WIDE_INLINE wide_int wide_look_up(const int32_t table[MAX_LANES], int count, wide_int index) {
    return count <= LANES ? wide_permute(wide_int_load(table), index) : wide_int_gather(table, index);
}

// Up to index 2^29.
WIDE_INLINE wide_float wide_gather(const float *values, wide_int index) {
    return (wide_float)wide_gather_bytes(values, index * 4);
}

#endif
