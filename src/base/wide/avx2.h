// base/wide.h's primitives for AVX2.
#ifndef BASE_WIDE_AVX2_H
#define BASE_WIDE_AVX2_H

#include "base/wide/vector_mask.h"

#include <immintrin.h>

WIDE_INLINE wide_float wide_select(wide_mask mask, wide_float yes, wide_float no) {
    return _mm256_blendv_ps(no, yes, (__m256)mask);
}

WIDE_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return _mm256_min_ps(a, b);
}

WIDE_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return _mm256_max_ps(a, b);
}

WIDE_INLINE wide_int wide_int_min(wide_int a, wide_int b) {
    return (wide_int)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

WIDE_INLINE wide_int wide_int_max(wide_int a, wide_int b) {
    return (wide_int)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

WIDE_INLINE wide_float wide_sqrt(wide_float value) {
    return _mm256_sqrt_ps(value);
}

WIDE_INLINE wide_int wide_nearest_int(wide_float value) {
    return (wide_int)_mm256_cvtps_epi32(value);
}

WIDE_INLINE wide_int wide_floor_int(wide_float value) {
    return wide_nearest_int(_mm256_floor_ps(value));
}

WIDE_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

// Plain loads beat the gather instructions, which AMD runs as microcode. Volatile makes the indices come back
// through memory, which is cheaper than extracting each.
WIDE_INLINE __m256 broadcast_word(const void *base, int32_t offset) {
    float word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return _mm256_set1_ps(word);
}

WIDE_INLINE wide_int wide_gather_bytes(const void *base, wide_int offsets) {
    const volatile wide_int stored = offsets;
    const volatile int32_t *lanes = (const volatile int32_t *)&stored;
    const __m256 a = _mm256_blend_ps(broadcast_word(base, lanes[0]), broadcast_word(base, lanes[1]), 0x02);
    const __m256 b = _mm256_blend_ps(broadcast_word(base, lanes[2]), broadcast_word(base, lanes[3]), 0x08);
    const __m256 c = _mm256_blend_ps(broadcast_word(base, lanes[4]), broadcast_word(base, lanes[5]), 0x20);
    const __m256 d = _mm256_blend_ps(broadcast_word(base, lanes[6]), broadcast_word(base, lanes[7]), 0x80);
    return (wide_int)_mm256_blend_ps(_mm256_blend_ps(a, b, 0x0c), _mm256_blend_ps(c, d, 0xc0), 0xf0);
}

WIDE_INLINE __m256d broadcast_pair(const void *words, int32_t index) {
    double pair;
    memcpy(&pair, (const int32_t *)words + index, sizeof pair);
    return _mm256_set1_pd(pair);
}

// The pairs of lanes 0, 1, 4 and 5.
WIDE_INLINE __m256 load_four_pairs(const void *words, const volatile int32_t *lanes) {
    const __m256d low = _mm256_blend_pd(broadcast_pair(words, lanes[0]), broadcast_pair(words, lanes[1]), 2);
    const __m256d high = _mm256_blend_pd(broadcast_pair(words, lanes[4]), broadcast_pair(words, lanes[5]), 8);
    return (__m256)_mm256_blend_pd(low, high, 12);
}

WIDE_INLINE void wide_gather_pairs(const void *words, wide_int index, wide_int *first, wide_int *second) {
    const volatile wide_int stored = index;
    const volatile int32_t *lanes = (const volatile int32_t *)&stored;
    const __m256 low = load_four_pairs(words, lanes);
    const __m256 high = load_four_pairs(words, lanes + 2);
    *first = (wide_int)_mm256_shuffle_ps(low, high, 0x88);
    *second = (wide_int)_mm256_shuffle_ps(low, high, 0xdd);
}

WIDE_INLINE void wide_gather_rows(const float *floats, wide_int index, wide_float columns[4]) {
    const volatile wide_int stored = index;
    const volatile int32_t *lanes = (const volatile int32_t *)&stored;
    const __m256 a = _mm256_loadu2_m128(floats + lanes[4], floats + lanes[0]);
    const __m256 b = _mm256_loadu2_m128(floats + lanes[5], floats + lanes[1]);
    const __m256 c = _mm256_loadu2_m128(floats + lanes[6], floats + lanes[2]);
    const __m256 d = _mm256_loadu2_m128(floats + lanes[7], floats + lanes[3]);
    columns[0] = _mm256_shuffle_ps(_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d), 0x44);
    columns[1] = _mm256_shuffle_ps(_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d), 0xee);
    columns[2] = _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d), 0x44);
    columns[3] = _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d), 0xee);
}

WIDE_INLINE wide_int wide_pack(wide_mask mask, wide_int value) {
    const uint64_t chosen_bytes = _pdep_u64(wide_bits(mask), 0x0101010101010101U) * 0xff;
    const uint64_t lanes = _pext_u64(0x0706050403020100U, chosen_bytes);
    return (wide_int)_mm256_permutevar8x32_epi32((__m256i)value,
                                                 _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)lanes)));
}

#endif
