// The loads that gathers are made of on AVX2 and AVX-512, 256 bits at a time.
//
// On Zen 4 these take half the time of the gather instructions, which are microcode. They win on Ice Lake
// too, so no processor gets the instructions. Half of the gain is lost if the indices come through memory:
// narrow loads from a wide store are forwarded one at a time.
#ifndef BASE_WIDE_AVX_LOADS_H
#define BASE_WIDE_AVX_LOADS_H

#include <immintrin.h>

typedef int64_t wide_lane_pairs __attribute__((vector_size(4 * LANES)));

// One extraction serves two lanes.
WIDE_INLINE ptrdiff_t lane_of(wide_int index, int lane) {
    const int64_t pair = ((wide_lane_pairs)index)[lane / 2];
    return lane % 2 ? pair >> 32 : (int32_t)pair;
}

WIDE_INLINE __m256 broadcast_word(const void *base, wide_int offsets, int lane) {
    float word;
    memcpy(&word, (const char *)base + lane_of(offsets, lane), sizeof word);
    return _mm256_set1_ps(word);
}

// The words of two lanes, in turns.
WIDE_INLINE __m256 load_two_words(const void *base, wide_int offsets, int lane) {
    return _mm256_blend_ps(broadcast_word(base, offsets, lane), broadcast_word(base, offsets, lane + 1),
                           0xaa);
}

WIDE_INLINE __m256 load_four_words(const void *base, wide_int offsets, int lane) {
    return _mm256_blend_ps(load_two_words(base, offsets, lane), load_two_words(base, offsets, lane + 2),
                           0xcc);
}

WIDE_INLINE __m256 load_eight_words(const void *base, wide_int offsets, int lane) {
    return _mm256_blend_ps(load_four_words(base, offsets, lane), load_four_words(base, offsets, lane + 4),
                           0xf0);
}

WIDE_INLINE __m256 broadcast_pair(const void *words, wide_int index, int lane) {
    double pair;
    memcpy(&pair, (const int32_t *)words + lane_of(index, lane), sizeof pair);
    return (__m256)_mm256_set1_pd(pair);
}

WIDE_INLINE __m256 load_two_pairs(const void *words, wide_int index, int lane) {
    return _mm256_blend_ps(broadcast_pair(words, index, lane), broadcast_pair(words, index, lane + 1), 0xcc);
}

// Those of this lane, and of 1, 4 and 5 lanes later.
WIDE_INLINE __m256 load_four_pairs(const void *words, wide_int index, int lane) {
    return _mm256_blend_ps(load_two_pairs(words, index, lane), load_two_pairs(words, index, lane + 4), 0xf0);
}

// Those of this lane, and of 4 lanes later.
WIDE_INLINE __m256 load_two_rows(const float *floats, wide_int index, int lane) {
    return _mm256_loadu2_m128(floats + lane_of(index, lane + 4), floats + lane_of(index, lane));
}

#endif
