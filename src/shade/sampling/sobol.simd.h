// Low-discrepancy samples: the first two dimensions of Sobol's sequence, shuffled and Owen-scrambled anew for
// each use, as in Burley, Practical hash-based Owen scrambling, 2020. The first 2^n points of any use are
// stratified, so a render can be extended.
#ifndef SHADE_SAMPLING_SOBOL_SIMD_H
#define SHADE_SAMPLING_SOBOL_SIMD_H

#include "base/wide_vector.h"

#define JUST_UNDER_ONE 0x1.fffffep-1F

typedef struct sobol_sampler {
    wide_uint reversed_index; // of the sample
    wide_uint seed;           // well mixed
} sobol_sampler;

WIDE_INLINE wide_uint reverse_bits(wide_uint bits) {
    bits = bits << 16 | bits >> 16;
    bits = (bits & 0x00ff00ffU) << 8 | (bits >> 8 & 0x00ff00ffU);
    bits = (bits & 0x0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0fU);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
}

// A bijection with Wellons's constants.
WIDE_INLINE wide_uint mix_bits(wide_uint bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

// Each bit is flipped or not by a hash of those below it: Laine and Karras's permutation, in Vegdahl's form.
WIDE_INLINE wide_uint scramble_upwards(wide_uint bits, wide_uint seed) {
    bits ^= bits * 0x3d20adeaU;
    bits = (bits + seed) * (seed >> 16 | 1U);
    bits ^= bits * 0x05526c56U;
    return bits ^ bits * 0x53a22864U;
}

// The second dimension's generator is Pascal's triangle modulo 2, which factors into five steps.
WIDE_INLINE wide_uint times_pascal_matrix(wide_uint bits) {
    bits ^= bits >> 1 & 0x55555555U;
    bits ^= bits >> 2 & 0x33333333U;
    bits ^= bits >> 4 & 0x0f0f0f0fU;
    bits ^= bits >> 8 & 0x00ff00ffU;
    return bits ^ bits >> 16;
}

WIDE_INLINE wide_float radical_inverse(wide_uint bits) {
    return wide_from_int((wide_int)(reverse_bits(bits) >> 8)) * 0x1p-24F;
}

// The sampler for one of several independent uses.
WIDE_INLINE sobol_sampler sobol_fork(const sobol_sampler *sampler, wide_uint use) {
    return (sobol_sampler){sampler->reversed_index, mix_bits(sampler->seed + (use + 1U) * 0x9e3779b9U)};
}

// In [0, 1) squared.
static inline wide_vec2 sobol_pair(const sobol_sampler *sampler, uint32_t use) {
    const wide_uint seed = sobol_fork(sampler, use + (wide_uint){0}).seed;
    const wide_uint index = reverse_bits(scramble_upwards(sampler->reversed_index, seed));
    return (wide_vec2){radical_inverse(scramble_upwards(index, mix_bits(seed + 1U))),
                       radical_inverse(scramble_upwards(times_pascal_matrix(index), mix_bits(seed + 2U)))};
}

// Not stratified, and never 0.
WIDE_INLINE wide_int sobol_hash(const sobol_sampler *sampler, uint32_t use) {
    return (wide_int)(mix_bits(sobol_fork(sampler, use + (wide_uint){0}).seed ^ sampler->reversed_index) |
                      1U);
}

#endif
