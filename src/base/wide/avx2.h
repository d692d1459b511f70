// base/wide.h's primitives for AVX2.
#ifndef BASE_WIDE_AVX2_H
#define BASE_WIDE_AVX2_H

#include "base/wide/avx_loads.h"
#include "base/wide/vector_mask.h"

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

WIDE_INLINE wide_int wide_gather_bytes(const void *base, wide_int offsets) {
    return (wide_int)load_eight_words(base, offsets, 0);
}

WIDE_INLINE void wide_gather_pairs(const void *words, wide_int index, wide_int *first, wide_int *second) {
    const __m256 low = load_four_pairs(words, index, 0);
    const __m256 high = load_four_pairs(words, index, 2);
    *first = (wide_int)_mm256_shuffle_ps(low, high, 0x88);
    *second = (wide_int)_mm256_shuffle_ps(low, high, 0xdd);
}

WIDE_INLINE void wide_gather_rows(const float *floats, wide_int index, wide_float columns[4]) {
    const __m256 a = load_two_rows(floats, index, 0);
    const __m256 b = load_two_rows(floats, index, 1);
    const __m256 c = load_two_rows(floats, index, 2);
    const __m256 d = load_two_rows(floats, index, 3);
    columns[0] = _mm256_shuffle_ps(_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d), 0x44);
    columns[1] = _mm256_shuffle_ps(_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d), 0xee);
    columns[2] = _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d), 0x44);
    columns[3] = _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d), 0xee);
}

WIDE_INLINE wide_float wide_load_rows(const float *floats, wide_int index) {
    return _mm256_loadu2_m128(floats + lane_of(index, 1), floats + lane_of(index, 0));
}

WIDE_INLINE wide_int wide_permute(wide_int values, wide_int lanes) {
    return (wide_int)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)lanes);
}

WIDE_INLINE void wide_unzip(wide_int a, wide_int b, wide_int *even, wide_int *odd) {
    *even = (wide_int)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88), 0xd8);
    *odd = (wide_int)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd), 0xd8);
}

WIDE_INLINE wide_int wide_pack(wide_mask mask, wide_int value) {
    const uint64_t chosen_bytes = _pdep_u64(wide_bits(mask), 0x0101010101010101U) * 0xff;
    const uint64_t lanes = _pext_u64(0x0706050403020100U, chosen_bytes);
    return (wide_int)_mm256_permutevar8x32_epi32((__m256i)value,
                                                 _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)lanes)));
}

#endif
