// glTF's core material (appendix B of its specification), for the rasterizer: Lambert under a GGX lobe with
// height-correlated Smith visibility and Schlick's Fresnel term. It is what shade/bsdf.simd.h gives a
// material without extensions, rearranged so that each light takes few operations.
#ifndef SHADE_BRDF_SIMD_H
#define SHADE_BRDF_SIMD_H

#include "shade/material_inputs.simd.h"
#include "shade/microfacet.simd.h"

#define DIELECTRIC_F0 0.04F

WIDE_INLINE wide_vec3 mixed_f0(wide_vec3 albedo, wide_float metallic) {
    return wide3_lerp(wide3_splat(vec3_splat(DIELECTRIC_F0)), albedo, metallic);
}

// What every light at a point has in common.
typedef struct brdf {
    wide_vec3 normal, wo;
    wide_vec3 diffuse, f0; // f0 is the specular reflectance at normal incidence
    wide_float roughness;
    wide_float alpha_squared;
    wide_float n_dot_v;
} brdf;

WIDE_INLINE brdf brdf_of(const material_inputs *inputs, wide_vec3 wo) {
    const wide_float roughness = wide_at_least(inputs->roughness, LEAST_ROUGHNESS);
    const wide_float alpha_squared = roughness * roughness * (roughness * roughness);
    const wide_float n_dot_v = wide_clamp(wide_abs(wide3_dot(inputs->normal, wo)), LEAST_COSINE, 1);
    return (brdf){.normal = inputs->normal,
                  .wo = wo,
                  .diffuse = wide3_scale(inputs->albedo, 1.0F - inputs->metallic),
                  .f0 = mixed_f0(inputs->albedo, inputs->metallic),
                  .roughness = inputs->roughness,
                  .alpha_squared = alpha_squared,
                  .n_dot_v = n_dot_v};
}

typedef struct brdf_terms {
    wide_vec3 diffuse;      // what the dielectric's specular lobe leaves of it at normal incidence
    wide_vec3 view_tangent; // the part of `wo` that lies in the surface
    wide_float view_height; // and the part along the normal
    // For a light at cosine c, the visibility term's denominator over alpha squared is
    // slope * c + sqrt(base + growth * c^2).
    wide_float slope, base, growth;
} brdf_terms;

WIDE_INLINE brdf_terms brdf_terms_of(const brdf *model, wide_float diffuse_share) {
    const wide_float height = wide3_dot(model->normal, model->wo);
    const wide_float smoothness = 1.0F - model->alpha_squared;
    const wide_float per_alpha_squared = 2.0F / model->alpha_squared;
    const wide_float view_share = model->n_dot_v * per_alpha_squared;
    return (brdf_terms){
        .diffuse = wide3_scale(wide3_scale(model->diffuse, wide_splat(1 - DIELECTRIC_F0)), diffuse_share),
        .view_tangent = wide3_add_scaled(model->wo, model->normal, -height),
        .view_height = height,
        .slope = per_alpha_squared *
                 wide_sqrt(model->alpha_squared + smoothness * model->n_dot_v * model->n_dot_v),
        .base = view_share * view_share * model->alpha_squared,
        .growth = view_share * view_share * smoothness};
}

// The two numbers through which a light's direction matters.
typedef struct brdf_response {
    wide_float lobe;           // the specular lobe times pi, without Fresnel's term
    wide_float schlick_weight; // how far that term is from `f0` towards white
} brdf_response;

// `n_dot_l` is not negative.
WIDE_INLINE brdf_response brdf_respond(const brdf *model, const brdf_terms *terms, wide_vec3 to_light,
                                       wide_float n_dot_l) {
    // The halfway vector is left at its length, which cancels. Its sine comes from its part in the surface,
    // because 1 - cosine^2 has no digits left inside a sharp highlight.
    const wide_vec3 tangent =
        wide3_subtract(wide3_add(to_light, terms->view_tangent), wide3_scale(model->normal, n_dot_l));
    const wide_float height = n_dot_l + terms->view_height;
    const wide_float tangent_squared = wide3_dot(tangent, tangent);
    const wide_float length_squared = tangent_squared + height * height;
    const wide_float spread = tangent_squared + model->alpha_squared * (height * height);
    const wide_float masking =
        terms->slope * n_dot_l + wide_sqrt(terms->base + terms->growth * (n_dot_l * n_dot_l));
    return (brdf_response){length_squared * length_squared / wide_at_least(spread * spread * masking, 1e-30F),
                           fifth_power(wide_at_least(1.0F - 0.5F * wide_sqrt(length_squared), 0))};
}

// The reflectance times pi and times `arriving`.
WIDE_INLINE wide_vec3 brdf_reflect(const brdf *model, const brdf_terms *terms, brdf_response response,
                                   wide_float arriving) {
    const wide_float white = arriving * response.schlick_weight;
    const wide_float rest = arriving - white;
    return wide3_add_scaled(wide3_add_scaled(wide3_grey(white * response.lobe), terms->diffuse, rest),
                            model->f0, rest * response.lobe);
}

// Karis's fit (2014) to the split-sum table, with a power in place of its exponential.
typedef struct split_sum {
    wide_float scale, bias;
    wide_float lost; // by scattering only once, over what is not
} split_sum;

WIDE_INLINE split_sum brdf_split_sum(const brdf *model) {
    const wide_float gloss = 1.0F - model->roughness;
    const wide_float edge = fifth_power(1.0F - model->n_dot_v) * (1.0F - model->n_dot_v);
    const wide_float rim =
        1.04F * (wide_min(gloss * gloss, edge) * gloss + 0.0425F - 0.0275F * model->roughness);
    const wide_float scale = 1.04F - 0.572F * model->roughness - rim;
    const wide_float bias = wide_at_least(rim + 0.022F * model->roughness - 0.04F, 0);
    return (split_sum){scale, bias, 1.0F / (scale + bias) - 1.0F};
}

// The share of uniform light that a specular lobe reflects, with the light that scatters more than once.
WIDE_INLINE wide_float specular_albedo(split_sum fit, wide_float f0) {
    const wide_float once = fit.bias + f0 * fit.scale;
    return once + once * (f0 * fit.lost);
}

#endif
