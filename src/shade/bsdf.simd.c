// Evaluating and sampling a BSDF. Refraction follows Walter and others, "Microfacet Models for Refraction
// through Rough Surfaces" (2007).
#include "shade/albedo_tables.simd.h"
#include "shade/bsdf_layers.simd.h"
#include "shade/sheen.simd.h"

facet_response KERNEL(bsdf_facet)(const bsdf *model, wide_float cosine) {
    wide_vec3 dielectric = dielectric_fresnel(model, cosine);
    wide_vec3 metal = wide3_lerp(model->metal.f0, model->metal.f90, schlick_weight(cosine));
    wide_float let_through = wide_at_least(1.0F - wide3_largest(dielectric), 0);
    if (model->multiscatter) {
        dielectric = wide3_multiply(dielectric, dielectric_gain(model));
        metal = wide3_multiply(metal, multiscatter_gain(model, &model->metal));
        let_through /= model->glass_albedo;
    }
    const wide_float base = under_layers(model);
    return (facet_response){wide3_scale(wide3_lerp(dielectric, metal, model->metallic), base),
                            wide3_scale(model->transmission, let_through * base)};
}

// Between matched indices, no roughness turns a ray aside.
WIDE_INLINE wide_mask indices_match(const bsdf *model) {
    return model->lobes & LOBE_REFRACTION ? wide_less(wide_abs(model->eta - 1.0F), wide_splat(1e-3F))
                                          : wide_mask_from_bits(0);
}

WIDE_INLINE void add_lobe(bsdf_value *sum, wide_mask lanes, wide_vec3 color, wide_float value,
                          wide_float pdf) {
    sum->value = wide3_add(sum->value, wide3_select(lanes, wide3_scale(color, value), (wide_vec3){0}));
    sum->pdf += wide_keep(lanes, pdf);
}

// Reflection, and the transmission of a thin wall. `mirrored` is `wi` on the viewer's side.
static void add_reflection(const bsdf *model, wide_vec3 mirrored, wide_vec3 h, wide_mask behind,
                           wide_mask lanes, bsdf_value *sum) {
    const ggx_lobe *lobe = &model->base;
    const facet_response facet = KERNEL(bsdf_facet)(model, wide3_dot(lobe->wo, h));
    const wide_float reflects = chance_of_reflection(model, &facet);
    const wide_float distribution = ggx_distribution(lobe->alpha, h);
    add_lobe(sum, model->lobes & LOBE_REFRACTION ? lanes & ~behind : lanes,
             wide3_select(behind, facet.transmitted, facet.reflected),
             distribution * ggx_visibility(lobe->alpha, lobe->wo, mirrored) * mirrored.z,
             model->chances.specular * wide_select(behind, 1.0F - reflects, reflects) * distribution *
                 ggx_masking(lobe->alpha, lobe->wo));
}

static void add_refraction(const bsdf *model, wide_vec3 wi, wide_mask lanes, bsdf_value *sum) {
    const ggx_lobe *lobe = &model->base;
    const wide_vec3 along = wide3_add_scaled(lobe->wo, wi, model->eta);
    const wide_vec3 h = wide3_normalize(wide3_negate_where(wide_is_negative(along.z), along));
    const wide_float o_dot_h = wide3_dot(lobe->wo, h);
    const wide_float i_dot_h = wide3_dot(wi, h);
    const facet_response facet = KERNEL(bsdf_facet)(model, o_dot_h);
    const wide_float density = ggx_distribution(lobe->alpha, h) * 4.0F * o_dot_h * -i_dot_h * model->eta *
                               model->eta / wide_at_least(wide3_dot(along, along), 1e-12F);
    add_lobe(sum, lanes & wide_is_positive(o_dot_h) & wide_is_negative(i_dot_h), facet.transmitted,
             density * ggx_visibility(lobe->alpha, lobe->wo, wi) * -wi.z,
             model->chances.specular * (1.0F - chance_of_reflection(model, &facet)) * density *
                 ggx_masking(lobe->alpha, lobe->wo));
}

static void add_diffuse(const bsdf *model, wide_vec3 mirrored, wide_vec3 h, wide_mask behind,
                        wide_float diffuse_share, bsdf_value *sum) {
    const wide_float cosine = mirrored.z * (1 / PI_F);
    wide_vec3 color = wide3_select(behind, model->albedos.diffuse_transmission, model->albedos.diffuse);
    if (!model->multiscatter) {
        const wide_float let_in =
            1.0F - wide3_largest(dielectric_fresnel(model, wide3_dot(model->base.wo, h)));
        color = wide3_scale(wide3_select(behind, model->diffuse_transmission, model->diffuse),
                            wide_at_least(let_in, 0) * under_layers(model));
    }
    add_lobe(sum, wide_is_positive(cosine), color, cosine * diffuse_share,
             cosine * wide_select(behind, model->chances.diffuse_transmission, model->chances.diffuse));
}

// glTF scales the base by the sheen's albedo for the light too, where that is the greater.
static void add_sheen(const bsdf *model, wide_vec3 mirrored, wide_vec3 h, wide_mask behind, bsdf_value *sum) {
    if (!model->multiscatter) {
        const albedo_place place = albedo_place_of(mirrored.z, model->sheen_roughness);
        const wide_float for_light = under_sheen(model, albedo_at(model->tables->sheen, &place));
        const wide_float for_view = under_sheen(model, model->sheen_albedo);
        sum->value = wide3_scale(sum->value, wide_saturate(for_light / wide_at_least(for_view, 1e-10F)));
    }
    wide_float lobe = sheen_lobe(sheen_alpha(model->sheen_roughness), h.z, mirrored.z, model->base.wo.z,
                                 model->sheen_lambda);
    if (model->multiscatter) {
        lobe /= wide_at_least(model->sheen_albedo, 1); // the fit gains energy at the very edge
    }
    add_lobe(sum, ~behind & wide_is_positive(mirrored.z), model->sheen_color, lobe * under_coat(model),
             wide_splat(0));
}

static void add_coat(const bsdf *model, wide_vec3 wi, wide_mask lanes, bsdf_value *sum) {
    const ggx_lobe *lobe = &model->coat;
    const wide_float distribution = ggx_distribution(lobe->alpha, wide3_normalize(wide3_add(lobe->wo, wi)));
    add_lobe(sum, lanes & wide_is_positive(wi.z), wide3_grey(coat_weight(model)),
             distribution * ggx_visibility(lobe->alpha, lobe->wo, wi) * wi.z,
             model->chances.coat * distribution * ggx_masking(lobe->alpha, lobe->wo));
}

static bsdf_value evaluate(const bsdf *model, const wide_vec3 *direction, bool with_smooth,
                           wide_float diffuse_share) {
    const wide_mask all = wide_mask_from_bits(ALL_LANE_BITS);
    const wide_vec3 wi = to_local(&model->base.frame, *direction);
    const wide_mask behind = wide_is_negative(wi.z);
    const wide_vec3 mirrored = {wi.x, wi.y, wide_abs(wi.z)};
    const wide_vec3 h = wide3_normalize(wide3_add(model->base.wo, mirrored));
    const wide_mask shown = with_smooth ? all : ~model->base.is_smooth;
    bsdf_value sum = {0};
    add_diffuse(model, mirrored, h, behind, diffuse_share, &sum);
    add_reflection(model, mirrored, h, behind, shown, &sum);
    if (model->lobes & LOBE_REFRACTION && wide_any(behind)) {
        add_refraction(model, wi, shown & behind & ~indices_match(model), &sum);
    }
    if (model->lobes & LOBE_SHEEN) {
        add_sheen(model, mirrored, h, behind, &sum);
    }
    if (model->lobes & LOBE_CLEARCOAT) {
        add_coat(model, to_local(&model->coat.frame, *direction), with_smooth ? all : ~model->coat.is_smooth,
                 &sum);
    }
    return sum;
}

bsdf_value KERNEL(bsdf_evaluate)(const bsdf *model, const wide_vec3 *wi) {
    return evaluate(model, wi, false, wide_splat(1));
}

wide_float KERNEL(bsdf_pdf)(const bsdf *model, const wide_vec3 *wi) {
    return evaluate(model, wi, false, wide_splat(1)).pdf;
}

wide_vec3 KERNEL(bsdf_evaluate_punctual)(const bsdf *model, const wide_vec3 *wi, wide_float diffuse_share) {
    return evaluate(model, wi, true, diffuse_share).value;
}

// Takes the way for these lanes. Its weight stands only where it is smooth.
WIDE_INLINE void choose(bsdf_sample *sample, wide_mask lanes, wide_vec3 wi, wide_mask smooth,
                        wide_vec3 weight) {
    sample->wi = wide3_select(lanes, wi, sample->wi);
    sample->weight = wide3_select(lanes, weight, sample->weight);
    sample->is_smooth |= lanes & smooth;
}

// Returns the lanes whose microfacet sends the ray to the wrong side of the surface.
static wide_mask sample_base(const bsdf *model, wide_mask lanes, wide_float choice, wide_vec2 u,
                             bsdf_sample *sample) {
    const ggx_lobe *lobe = &model->base;
    const wide_vec3 h = ggx_lobe_facet(lobe, u);
    const facet_response facet = KERNEL(bsdf_facet)(model, wide3_dot(lobe->wo, h));
    const wide_float reflects = chance_of_reflection(model, &facet);
    const wide_vec3 reflected = reflect_about(lobe->wo, h);
    choose(sample, lanes, from_local(&lobe->frame, reflected), lobe->is_smooth,
           wide3_scale(facet.reflected, 1.0F / wide_at_least(model->chances.specular * reflects, 1e-30F)));
    if (!(model->lobes & LOBE_TRANSMISSION)) {
        return lanes & ~wide_is_positive(reflected.z);
    }
    const wide_mask through = lanes & ~wide_less(choice, reflects);
    const wide_vec3 transmitted = transmit_through(model, h, model->eta);
    const wide_float left =
        wide_select(lobe->is_smooth, wide_splat(1), ggx_unshadowed(lobe->alpha, lobe->wo, transmitted));
    choose(sample, through, from_local(&lobe->frame, transmitted), lobe->is_smooth | indices_match(model),
           wide3_scale(facet.transmitted,
                       left / wide_at_least(model->chances.specular * (1.0F - reflects), 1e-30F)));
    sample->is_transmitted |= through;
    return (lanes & ~through & ~wide_is_positive(reflected.z)) | (through & ~wide_is_negative(transmitted.z));
}

static wide_mask sample_coat(const bsdf *model, wide_mask lanes, wide_vec2 u, bsdf_sample *sample) {
    const ggx_lobe *lobe = &model->coat;
    const wide_vec3 reflected = reflect_about(lobe->wo, ggx_lobe_facet(lobe, u));
    choose(sample, lanes, from_local(&lobe->frame, reflected), lobe->is_smooth,
           wide3_grey(coat_weight(model) / wide_at_least(model->chances.coat, 1e-30F)));
    return lanes & ~wide_is_positive(reflected.z);
}

void KERNEL(bsdf_take_sample)(const bsdf *model, wide_float choice, const wide_vec2 *u, bsdf_sample *sample) {
    const lobe_chances *chances = &model->chances;
    const wide_mask specular = wide_less(choice, chances->specular);
    const wide_mask coat = ~specular & wide_less(choice, chances->specular + chances->coat);
    const wide_mask behind =
        ~specular & ~coat &
        wide_less(choice, chances->specular + chances->coat + chances->diffuse_transmission);

    const wide_vec2 around = wide_on_circle(u->x);
    const wide_float radius = wide_sqrt(u->y);
    const wide_float height = wide_sqrt(1.0F - u->y);
    *sample =
        (bsdf_sample){.wi = from_local(&model->base.frame, (wide_vec3){radius * around.x, radius * around.y,
                                                                       wide_select(behind, -height, height)}),
                      .is_transmitted = behind};
    wide_mask lost = wide_mask_from_bits(0);
    if (wide_any(specular)) {
        lost |= sample_base(model, specular, choice / wide_at_least(chances->specular, 1e-30F), *u, sample);
    }
    if (wide_any(coat)) {
        lost |= sample_coat(model, coat, *u, sample);
    }
    if (!wide_all(sample->is_smooth)) {
        const bsdf_value found = KERNEL(bsdf_evaluate)(model, &sample->wi);
        sample->pdf = wide_keep(~sample->is_smooth, found.pdf);
        sample->weight = wide3_select(sample->is_smooth, sample->weight,
                                      wide3_scale(found.value, 1.0F / wide_at_least(found.pdf, 1e-30F)));
        lost |= ~sample->is_smooth & ~wide_is_positive(found.pdf);
    }
    sample->weight = wide3_select(lost, (wide_vec3){0}, sample->weight);
}
