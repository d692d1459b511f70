// A material's BSDF, with every lobe that glTF's extensions give it (docs/shading.md). Both integrators use
// it. All lanes have one material, which pays only for the lobes that it has.
//
// Directions are unit vectors in world space that point away from the surface. Values include the cosine of
// `wi`, and conserve energy: radiance that crosses into another index must also be divided by eta squared.
#ifndef SHADE_BSDF_SIMD_H
#define SHADE_BSDF_SIMD_H

#include "shade/albedo_tables.h"
#include "shade/material_inputs.simd.h"
#include "shade/microfacet.simd.h"

// A Fresnel term, from normal incidence to grazing.
typedef struct schlick {
    wide_vec3 f0, f90;
} schlick;

typedef struct ggx_lobe {
    shading_frame frame; // its normal leans towards the viewer as far as it must to be seen
    wide_vec3 wo;        // in that frame
    wide_vec2 alpha;
    wide_mask is_smooth; // a perfect mirror to rays
    wide_float albedo;   // with a Fresnel term of 1
} ggx_lobe;

// The share of uniform light that each lobe sends to the viewer.
typedef struct lobe_albedos {
    wide_vec3 diffuse, diffuse_transmission, specular, transmission, sheen;
    wide_float coat;
} lobe_albedos;

// The chance that bsdf_sample takes each way. The sheen goes with the diffuse lobe, and specular transmission
// with reflection.
typedef struct lobe_chances {
    wide_float coat, specular, diffuse, diffuse_transmission;
} lobe_chances;

typedef struct bsdf {
    unsigned lobes; // LOBE_ bits
    bool multiscatter;
    const albedo_tables *tables;
    wide_float eta; // the far side's index over the viewer's; 1 for a thin wall

    ggx_lobe base;
    wide_float roughness, metallic;
    schlick dielectric, metal;
    wide_float schlick_albedo;                             // of the base lobe, weighted by Schlick's weight
    wide_float glass_albedo;                               // of its reflection and transmission together
    wide_vec3 diffuse, diffuse_transmission, transmission; // the colours under the dielectric's Fresnel term

    wide_vec3 sheen_color;
    wide_float sheen_roughness, sheen_lambda, sheen_albedo;
    ggx_lobe coat;
    wide_float
        coat_share; // with its Fresnel term; the rest of the material, and its emission, get 1 less this

    lobe_albedos albedos;
    lobe_chances chances;
} bsdf;

typedef struct bsdf_options {
    const albedo_tables *tables;
    bool multiscatter; // puts back the light that rough lobes lose
    wide_float eta;    // read only for a solid; see shade/medium.h
} bsdf_options;

void KERNEL(bsdf_prepare)(bsdf *model, const surface *point, const material_inputs *inputs,
                          const bsdf_options *options);

// As `model->albedos`, but with or without multiple scattering.
lobe_albedos KERNEL(bsdf_albedos)(const bsdf *model, bool multiscatter);

typedef struct bsdf_value {
    wide_vec3 value;
    wide_float pdf; // of bsdf_sample, by solid angle
} bsdf_value;

// These leave out smooth lobes, which only bsdf_sample can find.
bsdf_value KERNEL(bsdf_evaluate)(const bsdf *model, const wide_vec3 *wi);
wide_float KERNEL(bsdf_pdf)(const bsdf *model, const wide_vec3 *wi);

// For a light that no ray can hit: smooth lobes show it at LEAST_ROUGHNESS. `diffuse_share` scales the
// diffuse lobe.
wide_vec3 KERNEL(bsdf_evaluate_punctual)(const bsdf *model, const wide_vec3 *wi, wide_float diffuse_share);

typedef struct bsdf_sample {
    wide_vec3 wi;
    wide_vec3 weight; // the value over the pdf; 0 where the path ends
    wide_float pdf;   // 0 where it is smooth
    wide_mask is_smooth, is_transmitted;
} bsdf_sample;

// `choice` and `u` are uniform in [0, 1).
void KERNEL(bsdf_take_sample)(const bsdf *model, wide_float choice, const wide_vec2 *u, bsdf_sample *sample);

// What a microfacet of the base lobe does to light at this cosine, under the coat and the sheen.
typedef struct facet_response {
    wide_vec3 reflected, transmitted;
} facet_response;

facet_response KERNEL(bsdf_facet)(const bsdf *model, wide_float cosine);

// Where light goes through a microfacet, in the lobe's frame. A thin wall mirrors its reflection.
WIDE_INLINE wide_vec3 transmit_through(const bsdf *model, wide_vec3 h, wide_float eta) {
    const wide_vec3 mirrored = reflect_about(model->base.wo, h);
    return model->lobes & LOBE_REFRACTION ? refract_through(model->base.wo, h, eta)
                                          : (wide_vec3){mirrored.x, mirrored.y, -mirrored.z};
}

// A visible normal, in the lobe's frame.
WIDE_INLINE wide_vec3 ggx_lobe_facet(const ggx_lobe *lobe, wide_vec2 u) {
    const wide_vec3 flat = wide3_splat((vec3){0, 0, 1});
    return wide_all(lobe->is_smooth)
               ? flat
               : wide3_select(lobe->is_smooth, flat, ggx_visible_normal(lobe->alpha, lobe->wo, u));
}

WIDE_INLINE wide_vec3 bsdf_emission(const bsdf *model, const material_inputs *inputs) {
    return model->lobes & LOBE_CLEARCOAT ? wide3_scale(inputs->emissive, 1.0F - model->coat_share)
                                         : inputs->emissive;
}

#endif
