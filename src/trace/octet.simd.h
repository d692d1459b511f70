// A node's eight children, or a leaf's eight triangles, are tested against one ray in parts of as many floats
// as the instruction set has lanes, but no more than eight. The operations are base/wide.h's.
#ifndef TRACE_OCTET_SIMD_H
#define TRACE_OCTET_SIMD_H

#include "base/wide.h"

#if LANES == 16 && defined(__AVX512F__)
enum { OCTET_PART = 8 };
typedef __m256 octet_part;
#define part_splat _mm256_set1_ps
#define part_load _mm256_loadu_ps
#define part_store _mm256_storeu_ps
#define part_min _mm256_min_ps
#define part_max _mm256_max_ps
#define part_bits_less_equal(a, b) ((uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ)))
#elif LANES == 16 // AVX-512 in plain C, for the check of determinism
enum { OCTET_PART = 1 };
typedef float octet_part;
#define part_splat(value) (value)
#define part_load(values) (*(values))
#define part_store(values, stored) (*(values) = (stored))
#define part_min min_float
#define part_max max_float
#define part_bits_less_equal(a, b) ((uint32_t)((a) <= (b)))
#else
enum { OCTET_PART = LANES };
typedef wide_float octet_part;
#define part_splat wide_splat
#define part_load wide_load
#define part_store wide_store
#define part_min wide_min
#define part_max wide_max
#define part_bits_less_equal(a, b) wide_bits(wide_less_equal(a, b))
#endif

#endif
