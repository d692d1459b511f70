// The "Charlie" sheen of Conty and Kulla, "Production Friendly Microfacet Sheen BRDF" (2017), as
// KHR_materials_sheen has it.
#ifndef SHADE_SHEEN_SIMD_H
#define SHADE_SHEEN_SIMD_H

#include "shade/microfacet.simd.h"

WIDE_INLINE wide_float sheen_alpha(wide_float roughness) {
    const wide_float bounded = wide_at_least(roughness, LEAST_ROUGHNESS);
    return bounded * bounded;
}

WIDE_INLINE wide_float sheen_distribution(wide_float alpha, wide_float n_dot_h) {
    return (2.0F + 1.0F / alpha) * wide_pow(1.0F - n_dot_h * n_dot_h, 0.5F / alpha) * (0.5F / PI_F);
}

// Their fit to the logarithm of Lambda.
static inline wide_float sheen_curve(wide_float alpha, wide_float x) {
    const wide_float t = (1.0F - alpha) * (1.0F - alpha);
    const wide_float a = wide_lerp(wide_splat(21.5473F), wide_splat(25.3245F), t);
    const wide_float b = wide_lerp(wide_splat(3.82987F), wide_splat(3.32435F), t);
    const wide_float c = wide_lerp(wide_splat(0.19823F), wide_splat(0.16801F), t);
    const wide_float d = wide_lerp(wide_splat(-1.97760F), wide_splat(-1.27393F), t);
    const wide_float e = wide_lerp(wide_splat(-4.32054F), wide_splat(-4.85967F), t);
    return a / (1.0F + b * wide_pow(x, c)) + d * x + e;
}

static inline wide_float sheen_lambda(wide_float alpha, wide_float cosine) {
    const wide_float curve = sheen_curve(alpha, wide_min(cosine, 1.0F - cosine));
    return wide_exp(wide_select(wide_less(cosine, wide_splat(0.5F)), curve,
                                2.0F * sheen_curve(alpha, wide_splat(0.5F)) - curve));
}

// The lobe times the light's cosine. `view_lambda` is sheen_lambda of `n_dot_v`.
static inline wide_float sheen_lobe(wide_float alpha, wide_float n_dot_h, wide_float n_dot_l,
                                    wide_float n_dot_v, wide_float view_lambda) {
    return sheen_distribution(alpha, n_dot_h) /
           ((1.0F + view_lambda + sheen_lambda(alpha, n_dot_l)) * 4.0F * n_dot_v);
}

#endif
