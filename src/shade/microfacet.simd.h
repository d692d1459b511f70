// The GGX (Trowbridge-Reitz) distribution of microfacets, with height-correlated Smith masking (Heitz, 2014).
// Directions are unit vectors in the surface's own frame, whose Z is the normal.
#ifndef SHADE_MICROFACET_SIMD_H
#define SHADE_MICROFACET_SIMD_H

#include "base/wide_elementary.h"

// Below this, a highlight from a point-sized light is smaller than any pixel and flickers. Such a light takes
// a smoother surface to be this rough, and rays take it to be a perfect mirror.
#define LEAST_ROUGHNESS 0.045F

#define LEAST_COSINE 1e-4F

typedef struct shading_frame {
    wide_vec3 tangent, bitangent, normal;
} shading_frame;

WIDE_INLINE wide_vec3 to_local(const shading_frame *frame, wide_vec3 v) {
    return (wide_vec3){wide3_dot(v, frame->tangent), wide3_dot(v, frame->bitangent),
                       wide3_dot(v, frame->normal)};
}

WIDE_INLINE wide_vec3 from_local(const shading_frame *frame, wide_vec3 v) {
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(frame->tangent, v.x), frame->bitangent, v.y),
                            frame->normal, v.z);
}

// Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
WIDE_INLINE shading_frame frame_of_normal(wide_vec3 n) {
    const wide_float sign = wide_select(wide_is_negative(n.z), wide_splat(-1), wide_splat(1));
    const wide_float a = -1.0F / (sign + n.z);
    const wide_float b = n.x * n.y * a;
    return (shading_frame){
        {1.0F + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

WIDE_INLINE wide_float fifth_power(wide_float value) {
    const wide_float square = value * value;
    return square * square * value;
}

// How far Schlick's Fresnel term is from f0 towards f90.
WIDE_INLINE wide_float schlick_weight(wide_float cosine) {
    return fifth_power(wide_saturate(1.0F - cosine));
}

// `alpha` is the width along the tangent and the bitangent.
WIDE_INLINE wide_float ggx_distribution(wide_vec2 alpha, wide_vec3 h) {
    const wide_vec3 stretched = {h.x / alpha.x, h.y / alpha.y, h.z};
    const wide_float spread = wide3_dot(stretched, stretched);
    return 1.0F / wide_at_least(PI_F * alpha.x * alpha.y * spread * spread, 1e-30F);
}

// |cos| (1 + 2 Lambda).
WIDE_INLINE wide_float ggx_projection(wide_vec2 alpha, wide_vec3 w) {
    return wide3_length((wide_vec3){alpha.x * w.x, alpha.y * w.y, w.z});
}

// G2 / (4 |cos o| |cos i|).
WIDE_INLINE wide_float ggx_visibility(wide_vec2 alpha, wide_vec3 wo, wide_vec3 wi) {
    return 0.5F / wide_at_least(wide_abs(wi.z) * ggx_projection(alpha, wo) + wo.z * ggx_projection(alpha, wi),
                                1e-20F);
}

// G1 / (4 cos o): times D, the density of the directions that visible normals reflect into.
WIDE_INLINE wide_float ggx_masking(wide_vec2 alpha, wide_vec3 wo) {
    return 0.5F / (wo.z + ggx_projection(alpha, wo));
}

// G2 / G1: what is left of a path off a visible normal.
WIDE_INLINE wide_float ggx_unshadowed(wide_vec2 alpha, wide_vec3 wo, wide_vec3 wi) {
    return ggx_visibility(alpha, wo, wi) * wide_abs(wi.z) / ggx_masking(alpha, wo);
}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023). `u` is in the unit square.
WIDE_INLINE wide_vec3 ggx_visible_normal(wide_vec2 alpha, wide_vec3 wo, wide_vec2 u) {
    const wide_vec3 stretched = wide3_normalize((wide_vec3){alpha.x * wo.x, alpha.y * wo.y, wo.z});
    const wide_float z = 1.0F - u.y * (1.0F + stretched.z);
    const wide_float radius = wide_sqrt(wide_at_least(1.0F - z * z, 0));
    const wide_vec2 around = wide_on_circle(u.x);
    return wide3_normalize((wide_vec3){alpha.x * (stretched.x + radius * around.x),
                                       alpha.y * (stretched.y + radius * around.y),
                                       wide_at_least(stretched.z + z, 1e-10F)});
}

WIDE_INLINE wide_vec3 reflect_about(wide_vec3 wo, wide_vec3 h) {
    return wide3_add_scaled(wide3_negate(wo), h, 2.0F * wide3_dot(wo, h));
}

// By Snell's law, where `eta` is the far side's index over the near side's. It is 0 under total reflection.
WIDE_INLINE wide_float refracted_cosine(wide_float cosine, wide_float eta) {
    return wide_sqrt(wide_at_least(1.0F - (1.0F - cosine * cosine) / (eta * eta), 0));
}

WIDE_INLINE wide_vec3 refract_through(wide_vec3 wo, wide_vec3 h, wide_float eta) {
    const wide_float cosine = wide3_dot(wo, h);
    return wide3_normalize(
        wide3_add_scaled(wide3_negate(wo), h, cosine - eta * refracted_cosine(cosine, eta)));
}

// On the way into a lower index, Schlick's term takes the angle on that side (KHR_materials_volume).
WIDE_INLINE wide_float fresnel_cosine(wide_float cosine, wide_float eta) {
    return wide_select(wide_less(eta, wide_splat(1)), refracted_cosine(cosine, eta), cosine);
}

#endif
