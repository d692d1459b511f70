// base/wide.h's primitives for AVX-512.
#ifndef BASE_WIDE_AVX512_H
#define BASE_WIDE_AVX512_H

#include "base/wide/avx_loads.h"

typedef __mmask16 wide_mask;

WIDE_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

WIDE_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

WIDE_INLINE wide_mask wide_equal(wide_float a, wide_float b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

WIDE_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

WIDE_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

WIDE_INLINE wide_float wide_select(wide_mask mask, wide_float yes, wide_float no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

WIDE_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return _mm512_min_ps(a, b);
}

WIDE_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return _mm512_max_ps(a, b);
}

WIDE_INLINE wide_int wide_int_min(wide_int a, wide_int b) {
    return (wide_int)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

WIDE_INLINE wide_int wide_int_max(wide_int a, wide_int b) {
    return (wide_int)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

WIDE_INLINE wide_float wide_sqrt(wide_float value) {
    return _mm512_sqrt_ps(value);
}

WIDE_INLINE wide_int wide_nearest_int(wide_float value) {
    return (wide_int)_mm512_cvtps_epi32(value);
}

WIDE_INLINE wide_int wide_floor_int(wide_float value) {
    return (wide_int)_mm512_cvt_roundps_epi32(value, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

WIDE_INLINE uint32_t wide_bits(wide_mask mask) {
    return mask;
}

WIDE_INLINE wide_mask wide_mask_from_bits(uint32_t bits) {
    return (wide_mask)bits;
}

WIDE_INLINE __m512 join_halves(__m256 low, __m256 high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

WIDE_INLINE wide_int wide_gather_bytes(const void *base, wide_int offsets) {
    return (wide_int)join_halves(load_eight_words(base, offsets, 0), load_eight_words(base, offsets, 8));
}

WIDE_INLINE void wide_gather_pairs(const void *words, wide_int index, wide_int *first, wide_int *second) {
    const __m512 low = join_halves(load_four_pairs(words, index, 0), load_four_pairs(words, index, 8));
    const __m512 high = join_halves(load_four_pairs(words, index, 2), load_four_pairs(words, index, 10));
    *first = (wide_int)_mm512_shuffle_ps(low, high, 0x88);
    *second = (wide_int)_mm512_shuffle_ps(low, high, 0xdd);
}

WIDE_INLINE void wide_gather_rows(const float *floats, wide_int index, wide_float columns[4]) {
    const __m512 a = join_halves(load_two_rows(floats, index, 0), load_two_rows(floats, index, 8));
    const __m512 b = join_halves(load_two_rows(floats, index, 1), load_two_rows(floats, index, 9));
    const __m512 c = join_halves(load_two_rows(floats, index, 2), load_two_rows(floats, index, 10));
    const __m512 d = join_halves(load_two_rows(floats, index, 3), load_two_rows(floats, index, 11));
    columns[0] = _mm512_shuffle_ps(_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d), 0x44);
    columns[1] = _mm512_shuffle_ps(_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d), 0xee);
    columns[2] = _mm512_shuffle_ps(_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d), 0x44);
    columns[3] = _mm512_shuffle_ps(_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d), 0xee);
}

WIDE_INLINE wide_float wide_load_rows(const float *floats, wide_int index) {
    return join_halves(_mm256_loadu2_m128(floats + lane_of(index, 1), floats + lane_of(index, 0)),
                       _mm256_loadu2_m128(floats + lane_of(index, 3), floats + lane_of(index, 2)));
}

WIDE_INLINE wide_int wide_permute(wide_int values, wide_int lanes) {
    return (wide_int)_mm512_permutexvar_epi32((__m512i)lanes, (__m512i)values);
}

WIDE_INLINE void wide_unzip(wide_int a, wide_int b, wide_int *even, wide_int *odd) {
    *even = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    *odd = __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}

WIDE_INLINE wide_int wide_pack(wide_mask mask, wide_int value) {
    return (wide_int)_mm512_maskz_compress_epi32(mask, (__m512i)value);
}

#endif
