// How a BSDF's layers share the light, for the files that prepare, evaluate and sample it.
#ifndef SHADE_BSDF_LAYERS_SIMD_H
#define SHADE_BSDF_LAYERS_SIMD_H

#include "shade/bsdf.simd.h"

WIDE_INLINE wide_float mean_of(wide_vec3 color) {
    return (color.x + color.y + color.z) * (1.0F / 3);
}

// What the sheen leaves to the base, for light or a view from a direction where it has this albedo.
WIDE_INLINE wide_float under_sheen(const bsdf *model, wide_float albedo) {
    return wide_at_least(1.0F - wide3_largest(model->sheen_color) * albedo, 0);
}

WIDE_INLINE wide_float under_coat(const bsdf *model) {
    return model->lobes & LOBE_CLEARCOAT ? 1.0F - model->coat_share : wide_splat(1);
}

WIDE_INLINE wide_float under_layers(const bsdf *model) {
    return model->lobes & LOBE_SHEEN ? under_coat(model) * under_sheen(model, model->sheen_albedo)
                                     : under_coat(model);
}

// Turquin, "Practical multiple scattering compensation for microfacet models" (2019): the lost light leaves
// as the rest did, tinted once more.
WIDE_INLINE wide_vec3 multiscatter_gain(const bsdf *model, const schlick *fresnel) {
    return wide3_add_scaled(wide3_grey(wide_splat(1)), fresnel->f0, 1.0F / model->base.albedo - 1.0F);
}

// Between glass's own reflection and transmission, the lost light goes to both in proportion.
WIDE_INLINE wide_vec3 dielectric_gain(const bsdf *model) {
    return model->lobes & LOBE_TRANSMISSION ? wide3_grey(1.0F / model->glass_albedo)
                                            : multiscatter_gain(model, &model->dielectric);
}

WIDE_INLINE wide_mask is_totally_reflected(const bsdf *model, wide_float cosine) {
    return wide_less(model->eta, wide_splat(1)) & ~wide_is_positive(refracted_cosine(cosine, model->eta));
}

WIDE_INLINE wide_vec3 dielectric_fresnel(const bsdf *model, wide_float cosine) {
    const schlick *fresnel = &model->dielectric;
    if (!(model->lobes & LOBE_REFRACTION)) {
        return wide3_lerp(fresnel->f0, fresnel->f90, schlick_weight(cosine));
    }
    return wide3_select(
        is_totally_reflected(model, cosine), wide3_grey(wide_splat(1)),
        wide3_lerp(fresnel->f0, fresnel->f90, schlick_weight(fresnel_cosine(cosine, model->eta))));
}

// The chance that a sample off a microfacet is reflected, and not transmitted.
WIDE_INLINE wide_float chance_of_reflection(const bsdf *model, const facet_response *facet) {
    const wide_float reflected = mean_of(facet->reflected);
    return model->lobes & LOBE_TRANSMISSION
               ? reflected / wide_at_least(reflected + mean_of(facet->transmitted), 1e-30F)
               : wide_splat(1);
}

WIDE_INLINE wide_float coat_weight(const bsdf *model) {
    return model->multiscatter ? model->coat_share / model->coat.albedo : model->coat_share;
}

#endif
