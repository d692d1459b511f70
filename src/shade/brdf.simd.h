// glTF's metallic-roughness reflectance (appendix B of its specification): Lambert under a GGX lobe with
// height-correlated Smith visibility and Schlick's Fresnel term.
#ifndef SHADE_BRDF_SIMD_H
#define SHADE_BRDF_SIMD_H

#include "shade/finish.simd.h"

// What every light at a point has in common.
typedef struct brdf {
    wide_vec3 normal, to_eye;
    wide_vec3 diffuse, head_on; // head_on is the specular reflectance at normal incidence
    wide_float roughness;
    wide_float alpha_squared;
    wide_float eye_cosine, eye_root; // eye_root is the eye's square root in the visibility term
} brdf;

WIDE_INLINE brdf brdf_of(const finish *look, wide_vec3 to_eye) {
    // Below this a highlight from a point-sized light is smaller than any pixel, and flickers.
    const float least_roughness = 0.045F;
    const wide_float roughness = wide_at_least(look->roughness, least_roughness);
    const wide_float alpha_squared = roughness * roughness * (roughness * roughness);
    const wide_float eye_cosine = wide_clamp(wide_abs(wide3_dot(look->normal, to_eye)), 1e-4F, 1);
    return (brdf){.normal = look->normal,
                  .to_eye = to_eye,
                  .diffuse = wide3_scale(look->albedo, 1.0F - look->metallic),
                  .head_on = wide3_lerp(wide3_splat(vec3_splat(0.04F)), look->albedo, look->metallic),
                  .roughness = look->roughness,
                  .alpha_squared = alpha_squared,
                  .eye_cosine = eye_cosine,
                  .eye_root = wide_sqrt(alpha_squared + (1.0F - alpha_squared) * eye_cosine * eye_cosine)};
}

WIDE_INLINE wide_float fifth_power(wide_float value) {
    const wide_float square = value * value;
    return square * square * value;
}

// The reflectance times pi. `light_cosine` is not negative; `diffuse_share` scales the diffuse part.
WIDE_INLINE wide_vec3 brdf_reflectance(const brdf *model, wide_vec3 to_light, wide_float light_cosine,
                                       wide_float diffuse_share) {
    // The halfway vector is left at its length, which cancels. Its sine comes from a cross product, because
    // 1 - cosine^2 has no digits left inside a sharp highlight.
    const wide_vec3 halfway = wide3_add(to_light, model->to_eye);
    const wide_float length_squared = wide3_dot(halfway, halfway);
    const wide_vec3 tilt = wide3_cross(model->normal, halfway);
    const wide_float along = wide3_dot(model->normal, halfway);
    const wide_float spread = wide3_dot(tilt, tilt) + model->alpha_squared * along * along;
    const wide_float light_root =
        wide_sqrt(model->alpha_squared + (1.0F - model->alpha_squared) * light_cosine * light_cosine);
    const wide_float masking = 2.0F * (light_cosine * model->eye_root + model->eye_cosine * light_root);
    const wide_float lobe = model->alpha_squared * length_squared * length_squared /
                            wide_at_least(spread * spread * masking, 1e-30F);

    const wide_float grazing = fifth_power(wide_saturate(1.0F - 0.5F * wide_sqrt(length_squared)));
    const wide_vec3 fresnel = wide3_lerp(model->head_on, wide3_splat(vec3_splat(1)), grazing);
    const wide_vec3 diffuse = wide3_scale(model->diffuse, diffuse_share);
    return wide3_add(diffuse, wide3_multiply(fresnel, wide3_subtract(wide3_grey(lobe), diffuse)));
}

// The share of uniform light that the specular lobe reflects: Karis's fit (2014) to the split-sum table, with
// a power in place of its exponential, and with the light that scatters more than once put back.
WIDE_INLINE wide_vec3 brdf_specular_albedo(const brdf *model) {
    const wide_float gloss = 1.0F - model->roughness;
    const wide_float edge = fifth_power(1.0F - model->eye_cosine) * (1.0F - model->eye_cosine);
    const wide_float rim =
        1.04F * (wide_min(gloss * gloss, edge) * gloss + 0.0425F - 0.0275F * model->roughness);
    const wide_float scale = 1.04F - 0.572F * model->roughness - rim;
    const wide_float bias = wide_at_least(rim + 0.022F * model->roughness - 0.04F, 0);
    const wide_vec3 once = wide3_add_scaled(wide3_grey(bias), model->head_on, scale);
    return wide3_add(once, wide3_multiply(once, wide3_scale(model->head_on, 1.0F / (scale + bias) - 1.0F)));
}

#endif
