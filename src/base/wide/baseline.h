// base/wide.h's primitives for four lanes: SSE2 on x86-64, NEON on ARM64, SIMD128 in WebAssembly.
#ifndef BASE_WIDE_BASELINE_H
#define BASE_WIDE_BASELINE_H

#include "base/wide/vector_mask.h"

#if defined(__x86_64__)
#include <emmintrin.h>

WIDE_INLINE wide_float wide_select(wide_mask mask, wide_float yes, wide_float no) {
    return (wide_float)((mask & (wide_int)yes) | (~mask & (wide_int)no));
}

WIDE_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return _mm_min_ps(a, b);
}

WIDE_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return _mm_max_ps(a, b);
}

WIDE_INLINE wide_float wide_sqrt(wide_float value) {
    return _mm_sqrt_ps(value);
}

WIDE_INLINE wide_int wide_nearest_int(wide_float value) {
    return (wide_int)_mm_cvtps_epi32(value);
}

WIDE_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)_mm_movemask_ps((__m128)mask);
}

#elif defined(__aarch64__)
#include <arm_neon.h>

WIDE_INLINE wide_float wide_select(wide_mask mask, wide_float yes, wide_float no) {
    return vbslq_f32((uint32x4_t)mask, yes, no);
}

// NEON's own minimum and maximum treat NaN and signed zeros differently from x86's.
WIDE_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return wide_select(a < b, a, b);
}

WIDE_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return wide_select(a > b, a, b);
}

WIDE_INLINE wide_float wide_sqrt(wide_float value) {
    return vsqrtq_f32(value);
}

WIDE_INLINE wide_int wide_nearest_int(wide_float value) {
    return vcvtnq_s32_f32(value);
}

WIDE_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)vaddvq_s32(mask & (wide_int){1, 2, 4, 8});
}

#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>

WIDE_INLINE wide_float wide_select(wide_mask mask, wide_float yes, wide_float no) {
    return (wide_float)wasm_v128_bitselect((v128_t)yes, (v128_t)no, mask);
}

// The pseudo-minimum and maximum are x86's, with the operands swapped.
WIDE_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return (wide_float)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

WIDE_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return (wide_float)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

WIDE_INLINE wide_float wide_sqrt(wide_float value) {
    return (wide_float)wasm_f32x4_sqrt((v128_t)value);
}

WIDE_INLINE wide_int wide_nearest_int(wide_float value) {
    return wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)value));
}

WIDE_INLINE uint32_t wide_bits(wide_mask mask) {
    return wasm_i32x4_bitmask(mask);
}

#else
#error "Tessera runs on x86-64, ARM64 and WebAssembly with SIMD"
#endif

WIDE_INLINE wide_int wide_int_min(wide_int a, wide_int b) {
    return (wide_int)wide_select(a < b, (wide_float)a, (wide_float)b);
}

WIDE_INLINE wide_int wide_int_max(wide_int a, wide_int b) {
    return (wide_int)wide_select(a > b, (wide_float)a, (wide_float)b);
}

WIDE_INLINE wide_int wide_floor_int(wide_float value) {
    const wide_int nearest = wide_nearest_int(value);
    return nearest + (wide_from_int(nearest) > value); // true is -1
}

WIDE_INLINE int32_t word_at(const void *base, ptrdiff_t offset) {
    int32_t word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return word;
}

WIDE_INLINE wide_int wide_gather_bytes(const void *base, wide_int offsets) {
    return (wide_int){word_at(base, offsets[0]), word_at(base, offsets[1]), word_at(base, offsets[2]),
                      word_at(base, offsets[3])};
}

WIDE_INLINE void wide_gather_rows(const float *floats, wide_int index, wide_float columns[4]) {
    const wide_float a = wide_load(floats + index[0]);
    const wide_float b = wide_load(floats + index[1]);
    const wide_float c = wide_load(floats + index[2]);
    const wide_float d = wide_load(floats + index[3]);
    const wide_float ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const wide_float cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const wide_float ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const wide_float cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    columns[0] = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    columns[1] = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    columns[2] = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
    columns[3] = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
}

// Reads two words past each pair, which arenas allow for.
WIDE_INLINE void wide_gather_pairs(const void *words, wide_int index, wide_int *first, wide_int *second) {
    wide_float columns[4];
    wide_gather_rows(words, index, columns);
    *first = (wide_int)columns[0];
    *second = (wide_int)columns[1];
}

WIDE_INLINE wide_float wide_load_rows(const float *floats, wide_int index) {
    return wide_load(floats + index[0]);
}

WIDE_INLINE wide_int wide_permute(wide_int values, wide_int lanes) {
    return (wide_int){values[lanes[0]], values[lanes[1]], values[lanes[2]], values[lanes[3]]};
}

WIDE_INLINE void wide_unzip(wide_int a, wide_int b, wide_int *even, wide_int *odd) {
    *even = __builtin_shufflevector(a, b, 0, 2, 4, 6);
    *odd = __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

WIDE_INLINE wide_int wide_pack(wide_mask mask, wide_int value) {
    int32_t packed[LANES] = {0};
    int count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        packed[count] = value[lane];
        count += mask[lane] & 1;
    }
    return wide_int_load(packed);
}

#endif
