// The intrinsics that base/wide/avx512.h uses, in plain C, so that the kernels can be run at 16 lanes
// on any processor. QEMU has no AVX-512.
#ifndef DETERMINISM_AVX512_IMMINTRIN_H
#define DETERMINISM_AVX512_IMMINTRIN_H

#include <math.h>
#include <stdint.h>

typedef float __m256 __attribute__((vector_size(32)));
typedef double __m256d __attribute__((vector_size(32)));
typedef float __m512 __attribute__((vector_size(64)));
typedef int32_t __m512i __attribute__((vector_size(64)));
typedef uint16_t __mmask16;

enum { _CMP_EQ_OQ, _CMP_LT_OQ, _CMP_LE_OQ };
enum { _MM_FROUND_TO_NEG_INF = 1, _MM_FROUND_NO_EXC = 8 };

// The body of a function whose lane i is `value`.
#define RETURN_LANES(type, value)                                                                            \
    type result;                                                                                             \
    for (int i = 0; i < (int)sizeof result / 4; i++) {                                                       \
        result[i] = (value);                                                                                 \
    }                                                                                                        \
    return result

#define RETURN_BITS(test)                                                                                    \
    int result = 0;                                                                                          \
    for (int i = 0; i < 16; i++) {                                                                           \
        result |= (test) << i;                                                                               \
    }                                                                                                        \
    return (__mmask16)result

static inline int32_t int_or_indefinite(float whole) {
    return whole >= -0x1p31F && whole < 0x1p31F ? (int32_t)whole : INT32_MIN;
}

static inline __mmask16 _mm512_cmp_ps_mask(__m512 a, __m512 b, int test) {
    RETURN_BITS(test == _CMP_EQ_OQ ? a[i] == b[i] : test == _CMP_LT_OQ ? a[i] < b[i] : a[i] <= b[i]);
}

static inline __mmask16 _mm512_cmplt_epi32_mask(__m512i a, __m512i b) {
    RETURN_BITS(a[i] < b[i]);
}

static inline __mmask16 _mm512_cmpeq_epi32_mask(__m512i a, __m512i b) {
    RETURN_BITS(a[i] == b[i]);
}

static inline __m512 _mm512_mask_blend_ps(__mmask16 mask, __m512 a, __m512 b) {
    RETURN_LANES(__m512, mask >> i & 1 ? b[i] : a[i]);
}

static inline __m512 _mm512_min_ps(__m512 a, __m512 b) {
    RETURN_LANES(__m512, a[i] < b[i] ? a[i] : b[i]);
}

static inline __m512 _mm512_max_ps(__m512 a, __m512 b) {
    RETURN_LANES(__m512, a[i] > b[i] ? a[i] : b[i]);
}

static inline __m512i _mm512_min_epi32(__m512i a, __m512i b) {
    RETURN_LANES(__m512i, a[i] < b[i] ? a[i] : b[i]);
}

static inline __m512i _mm512_max_epi32(__m512i a, __m512i b) {
    RETURN_LANES(__m512i, a[i] > b[i] ? a[i] : b[i]);
}

static inline __m512 _mm512_sqrt_ps(__m512 a) {
    RETURN_LANES(__m512, __builtin_sqrtf(a[i]));
}

static inline __m512i _mm512_cvt_roundps_epi32(__m512 a, int mode) {
    RETURN_LANES(__m512i, int_or_indefinite(mode & _MM_FROUND_TO_NEG_INF ? floorf(a[i]) : rintf(a[i])));
}

static inline __m512i _mm512_cvtps_epi32(__m512 a) {
    return _mm512_cvt_roundps_epi32(a, 0);
}

static inline __m256 _mm256_set1_ps(float a) {
    RETURN_LANES(__m256, a);
}

static inline __m256d _mm256_set1_pd(double a) {
    return (__m256d){a, a, a, a};
}

static inline __m256 _mm256_blend_ps(__m256 a, __m256 b, int mask) {
    RETURN_LANES(__m256, mask >> i & 1 ? b[i] : a[i]);
}

static inline __m256 _mm256_loadu2_m128(const float *high, const float *low) {
    RETURN_LANES(__m256, i < 4 ? low[i] : high[i - 4]);
}

static inline __m512 _mm512_castps256_ps512(__m256 a) {
    RETURN_LANES(__m512, i < 8 ? a[i] : NAN);
}

static inline __m512 _mm512_insertf32x8(__m512 a, __m256 b, int half) {
    RETURN_LANES(__m512, i / 8 == half ? b[i % 8] : a[i]);
}

static inline __m512 _mm512_unpacklo_ps(__m512 a, __m512 b) {
    RETURN_LANES(__m512, (i & 1 ? b : a)[(i & 12) + i % 4 / 2]);
}

static inline __m512 _mm512_unpackhi_ps(__m512 a, __m512 b) {
    RETURN_LANES(__m512, (i & 1 ? b : a)[(i & 12) + 2 + i % 4 / 2]);
}

static inline __m512 _mm512_shuffle_ps(__m512 a, __m512 b, int order) {
    RETURN_LANES(__m512, (i & 2 ? b : a)[(i & 12) + (order >> i % 4 * 2 & 3)]);
}

static inline __m512i _mm512_permutexvar_epi32(__m512i lanes, __m512i a) {
    RETURN_LANES(__m512i, a[lanes[i] & 15]);
}

static inline __m512i _mm512_maskz_compress_epi32(__mmask16 mask, __m512i a) {
    __m512i result = {0};
    for (int i = 0, count = 0; i < 16; i++) {
        if (mask >> i & 1) {
            result[count++] = a[i];
        }
    }
    return result;
}

#endif
