// From a material's inputs to its BSDF: all that depends on the view but not on the light.
#include "shade/albedo_tables.simd.h"
#include "shade/bsdf_layers.simd.h"
#include "shade/sheen.simd.h"
#include "shade/thin_film.simd.h"

#define COAT_F0 0.04F

static void start_lobe(ggx_lobe *lobe, wide_vec3 normal, wide_vec3 wo, wide_float roughness) {
    const wide_float shortfall = wide_at_least(2 * LEAST_COSINE - wide3_dot(normal, wo), 0);
    lobe->frame = frame_of_normal(wide3_normalize_or(wide3_add_scaled(normal, wo, shortfall), wo));
    lobe->wo = to_local(&lobe->frame, wo);
    lobe->wo.z = wide_at_least(lobe->wo.z, LEAST_COSINE);
    lobe->is_smooth = wide_less(roughness, wide_splat(LEAST_ROUGHNESS));
    roughness = wide_at_least(roughness, LEAST_ROUGHNESS);
    lobe->alpha = (wide_vec2){roughness * roughness, roughness * roughness};
}

// Returns the roughness of the isotropic lobe that loses about as much light.
static wide_float stretch_lobe(ggx_lobe *lobe, const material_inputs *inputs, wide_vec3 wo) {
    shading_frame *frame = &lobe->frame;
    frame->bitangent =
        wide3_normalize_or(wide3_cross(frame->normal, inputs->anisotropy_tangent), frame->bitangent);
    frame->tangent = wide3_cross(frame->bitangent, frame->normal);
    lobe->wo.x = wide3_dot(wo, frame->tangent);
    lobe->wo.y = wide3_dot(wo, frame->bitangent);
    lobe->alpha.x = wide_lerp(lobe->alpha.x, wide_splat(1), inputs->anisotropy * inputs->anisotropy);
    lobe->is_smooth &= ~wide_is_positive(inputs->anisotropy);

    // From above both widths count alike, and from the side the one along the view counts most.
    const wide_float lean = 0.5F + 0.25F * (lobe->wo.x * lobe->wo.x - lobe->wo.y * lobe->wo.y);
    return wide_sqrt(
        wide_sqrt(wide_lerp(lobe->alpha.y * lobe->alpha.y, lobe->alpha.x * lobe->alpha.x, lean)));
}

// A smooth lobe loses nothing.
static wide_float lobe_albedo(const bsdf *model, const ggx_lobe *lobe, const albedo_place *place) {
    return wide_select(lobe->is_smooth, wide_splat(1), albedo_at(model->tables->ggx, place));
}

static void add_film(schlick *fresnel, const thin_film *film, wide_float share) {
    const wide_vec3 reflectance = KERNEL(thin_film_reflectance)(film, &fresnel->f0);
    *fresnel =
        (schlick){wide3_lerp(fresnel->f0, reflectance, share), wide3_lerp(fresnel->f90, reflectance, share)};
}

static void prepare_fresnel(bsdf *model, const material *parameters, const material_inputs *inputs) {
    const wide_vec3 white = wide3_grey(wide_splat(1));
    const wide_float eta = model->lobes & LOBE_REFRACTION ? model->eta : wide_splat(parameters->ior);
    const wide_float amplitude = (eta - 1.0F) / (eta + 1.0F);
    model->metal = (schlick){inputs->albedo, white};
    model->dielectric = (schlick){wide3_grey(amplitude * amplitude), white};
    if (model->lobes & LOBE_SPECULAR) {
        const wide_vec3 tinted =
            wide3_min(wide3_multiply(model->dielectric.f0, inputs->specular_color), white);
        model->dielectric = (schlick){wide3_scale(tinted, inputs->specular), wide3_grey(inputs->specular)};
    }
    if (model->lobes & LOBE_IRIDESCENCE) {
        const thin_film film = {parameters->iridescence_ior, inputs->iridescence_thickness, model->base.wo.z};
        const wide_float share = wide_keep(wide_is_positive(film.thickness), inputs->iridescence);
        add_film(&model->dielectric, &film, share);
        add_film(&model->metal, &film, share);
    }
}

static void prepare_base(bsdf *model, const surface *point, const material_inputs *inputs) {
    ggx_lobe *lobe = &model->base;
    start_lobe(lobe, inputs->normal, point->wo, inputs->roughness);
    model->roughness = inputs->roughness;
    model->metallic = inputs->metallic;
    const wide_float roughness =
        model->lobes & LOBE_ANISOTROPY ? stretch_lobe(lobe, inputs, point->wo) : inputs->roughness;
    const albedo_place place = albedo_place_of(lobe->wo.z, roughness);
    model->glass_albedo = lobe->albedo = lobe_albedo(model, lobe, &place);
    model->schlick_albedo = wide_select(lobe->is_smooth, schlick_weight(lobe->wo.z),
                                        albedo_at(model->tables->ggx + ALBEDO_CELLS, &place));
    if (model->lobes & LOBE_ROUGH_REFRACTION) {
        model->glass_albedo = wide_select(lobe->is_smooth, wide_splat(1),
                                          glass_albedo_at(model->tables->glass, place, model->eta));
    }
    prepare_fresnel(model, point->object->material, inputs);

    wide_float opaque = 1.0F - inputs->metallic;
    model->transmission = model->diffuse_transmission = (wide_vec3){0};
    if (model->lobes & LOBE_TRANSMISSION) {
        model->transmission = wide3_scale(inputs->albedo, opaque * inputs->transmission);
        opaque *= 1.0F - inputs->transmission;
    }
    if (model->lobes & LOBE_DIFFUSE_TRANSMISSION) {
        model->diffuse_transmission =
            wide3_scale(inputs->diffuse_transmission_color, opaque * inputs->diffuse_transmission);
        opaque *= 1.0F - inputs->diffuse_transmission;
    }
    model->diffuse = wide3_scale(inputs->albedo, opaque);
}

static void prepare_layers(bsdf *model, const surface *point, const material_inputs *inputs) {
    if (model->lobes & LOBE_SHEEN) {
        const albedo_place place = albedo_place_of(model->base.wo.z, inputs->sheen_roughness);
        model->sheen_color = inputs->sheen_color;
        model->sheen_roughness = inputs->sheen_roughness;
        model->sheen_lambda = sheen_lambda(sheen_alpha(inputs->sheen_roughness), model->base.wo.z);
        model->sheen_albedo = albedo_at(model->tables->sheen, &place);
    }
    if (model->lobes & LOBE_CLEARCOAT) {
        start_lobe(&model->coat, inputs->clearcoat_normal, point->wo, inputs->clearcoat_roughness);
        const albedo_place place = albedo_place_of(model->coat.wo.z, inputs->clearcoat_roughness);
        model->coat.albedo = lobe_albedo(model, &model->coat, &place);
        model->coat_share = inputs->clearcoat * (COAT_F0 + (1 - COAT_F0) * schlick_weight(model->coat.wo.z));
    }
}

WIDE_INLINE wide_vec3 single_scattering(const bsdf *model, const schlick *fresnel) {
    return wide3_add_scaled(wide3_scale(fresnel->f0, model->base.albedo - model->schlick_albedo),
                            fresnel->f90, model->schlick_albedo);
}

// The mean of Schlick's weight at the halfway vector, over light from a cosine-weighted hemisphere: a fit
// that is within 0.0001.
WIDE_INLINE wide_float diffuse_schlick_weight(wide_float n_dot_v) {
    const wide_float x = 1.0F - n_dot_v;
    return x * (0.0040318F + x * x * (0.0229268F + x * x * 0.0011553F));
}

lobe_albedos KERNEL(bsdf_albedos)(const bsdf *model, bool multiscatter) {
    const wide_float n_dot_v = model->base.wo.z;
    wide_vec3 dielectric = single_scattering(model, &model->dielectric);
    wide_vec3 metal = single_scattering(model, &model->metal);
    if (model->lobes & LOBE_REFRACTION) {
        // The tables know nothing of total reflection, so from within, the mean normal stands for all.
        dielectric =
            wide3_select(wide_less(model->eta, wide_splat(1)),
                         wide3_scale(dielectric_fresnel(model, n_dot_v), model->glass_albedo), dielectric);
    }
    wide_float let_in = 1.0F - wide3_largest(wide3_lerp(model->dielectric.f0, model->dielectric.f90,
                                                        diffuse_schlick_weight(n_dot_v)));
    wide_float let_through = wide_at_least(model->glass_albedo - wide3_largest(dielectric), 0);
    if (multiscatter) {
        dielectric = wide3_multiply(dielectric, dielectric_gain(model));
        metal = wide3_multiply(metal, multiscatter_gain(model, &model->metal));
        let_in = let_through = wide_at_least(1.0F - wide3_largest(dielectric), 0);
    }
    const wide_float base = under_layers(model);
    lobe_albedos albedos = {.diffuse = wide3_scale(model->diffuse, let_in * base),
                            .diffuse_transmission = wide3_scale(model->diffuse_transmission, let_in * base),
                            .specular = wide3_scale(wide3_lerp(dielectric, metal, model->metallic), base),
                            .transmission = wide3_scale(model->transmission, let_through * base)};
    if (model->lobes & LOBE_SHEEN) {
        albedos.sheen =
            wide3_scale(model->sheen_color, wide_min(model->sheen_albedo, wide_splat(1)) * under_coat(model));
    }
    if (model->lobes & LOBE_CLEARCOAT) {
        albedos.coat = multiscatter ? model->coat_share : model->coat_share * model->coat.albedo;
    }
    return albedos;
}

static lobe_chances chances_of(const bsdf *model) {
    const lobe_albedos *albedos = &model->albedos;
    lobe_chances chances = {albedos->coat, mean_of(wide3_add(albedos->specular, albedos->transmission)),
                            mean_of(wide3_add(albedos->diffuse, albedos->sheen)),
                            mean_of(albedos->diffuse_transmission)};
    const wide_float per_total =
        1.0F / wide_at_least(chances.coat + chances.specular + chances.diffuse + chances.diffuse_transmission,
                             1e-30F);
    return (lobe_chances){chances.coat * per_total, chances.specular * per_total, chances.diffuse * per_total,
                          chances.diffuse_transmission * per_total};
}

void KERNEL(bsdf_prepare)(bsdf *model, const surface *point, const material_inputs *inputs,
                          const bsdf_options *options) {
    model->lobes = inputs->lobes;
    model->multiscatter = options->multiscatter;
    model->tables = options->tables;
    model->eta = inputs->lobes & LOBE_REFRACTION ? options->eta : wide_splat(1);
    prepare_base(model, point, inputs);
    prepare_layers(model, point, inputs);
    model->albedos = KERNEL(bsdf_albedos)(model, model->multiscatter);
    model->chances = chances_of(model);
}
