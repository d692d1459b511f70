#include "indirect/radiance.simd.h"

#include "indirect/bounce.simd.h"
#include "shade/direct.simd.h"
#include "shade/medium.simd.h"

// The share of light that shadows and AO take away.
static wide_float shadow_opacity(const shading_scope *scope, const surface *point,
                                 const shaded_points *shaded, wide_float direct_share) {
    const direct_brightness direct =
        KERNEL(direct_brightness_at)(scope->lighting, scope->lights, point, &shaded->inputs);
    const wide_float ambient = luminance(KERNEL(ambient_irradiance)(scope->lighting, &point->normal));
    const wide_float unshadowed = direct.unshadowed + ambient;
    return wide_saturate((unshadowed - (direct.arriving * direct_share + ambient * shaded->open)) /
                         unshadowed);
}

static void make_query(const shading_scope *scope, const surface *point, int count, ao_query *query) {
    query->instance = (uint32_t)(point->object->source - scope->lighting->world->instances);
    query->count = count;
    wide_int_store(query->triangle, point->triangle);
    wide_store(query->weight[0], point->weights.at.x);
    wide_store(query->weight[1], point->weights.at.y);
    wide_int_store(query->back, wide_int_select(point->back, wide_int_splat(1), wide_int_splat(0)));
    wide3_store(query->position, point->position);
    wide3_store(query->normal, point->normal);
    wide3_store(query->wo, point->wo);
    wide_store(query->footprint, point->pixel_size);
    wide_int_store(query->seed, point->seed);
}

static wide_float open_behind(const shading_scope *scope, const surface *point, int count) {
    surface behind;
    KERNEL(surface_turn_over)(&behind, point);
    ao_query query;
    ao_answer answer;
    make_query(scope, &behind, count, &query);
    KERNEL(ao_look_up)(scope->ao, scope->worker, &query, &answer);
    return wide_load(answer.open);
}

static void look_around(const shading_scope *scope, const surface *point, const material_inputs *inputs,
                        int count, surroundings *seen) {
    ao_query query;
    ao_answer answer;
    make_query(scope, point, count, &query);
    KERNEL(ao_look_up)(scope->ao, scope->worker, &query, &answer);
    seen->open = wide_load(answer.open);
    seen->has_bent_normal = scope->settings->ao.bent_normals;
    if (seen->has_bent_normal) {
        seen->bent_normal = wide3_load(answer.bent_normal);
    }
    if (scope->bounce) {
        const specular_lobe lobe = {inputs->normal, point->wo, inputs->roughness};
        KERNEL(bounce_look_up)(scope->bounce, scope->worker, &query, &lobe, seen);
    }
    if (inputs->lobes & LOBE_DIFFUSE_TRANSMISSION) {
        seen->open_behind = open_behind(scope, point, count);
    }
}

// Light does not scatter within a solid here, so a diffuse one absorbs it over its stated thickness.
static void absorb_within(const surface *point, material_inputs *inputs) {
    const material *through[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        through[lane] = point->object->material;
    }
    inputs->diffuse_transmission_color =
        wide3_multiply(inputs->diffuse_transmission_color, medium_transmittance(through, inputs->thickness));
}

// The core material, with the default settings, has quicker equations of its own for each kind of light.
static wide_vec3 light_with_bsdf(const shading_scope *scope, const surface *point, const surroundings *seen,
                                 wide_float diffuse_share, wide_float eta, shaded_points *result) {
    const frame_lighting *lighting = scope->lighting;
    const image_settings *image = &scope->settings->image;
    material_inputs *inputs = &result->inputs;
    if (inputs->lobes & LOBE_DIFFUSE_TRANSMISSION) {
        absorb_within(point, inputs);
    }
    bsdf *model = &result->model;
    KERNEL(bsdf_prepare)(model, point, inputs, &(bsdf_options){&lighting->tables, image->multiscatter, eta});
    const bool compensates = image->multiscatter || !image->multiscatter_given;
    result->albedos =
        compensates == model->multiscatter ? model->albedos : KERNEL(bsdf_albedos)(model, compensates);

    const bool mirrors = image->reflections == REFLECTIONS_TRACED;
    result->traces_reflection = mirrors                           ? wide_mask_from_bits(ALL_LANE_BITS)
                                : inputs->lobes & LOBE_REFRACTION ? point->back
                                                                  : wide_mask_from_bits(0);
    result->needs_rays = !point->object->is_sprite && (mirrors || inputs->lobes & LOBE_TRANSMISSION);
    lobe_albedos untraced = result->albedos;
    if (result->needs_rays) {
        untraced.specular = wide3_select(result->traces_reflection, (wide_vec3){0}, untraced.specular);
        untraced.coat = wide_keep(~result->traces_reflection, untraced.coat);
    }

    const brdf core = brdf_of(inputs, point->wo);
    const wide_vec3 direct =
        inputs->lobes || image->multiscatter
            ? KERNEL(light_bsdf_directly)(lighting, scope->lights, point, inputs, model, diffuse_share)
            : KERNEL(light_directly)(lighting, scope->lights, point, inputs, &core, diffuse_share);
    const wide_vec3 ambient =
        inputs->lobes || !compensates || mirrors
            ? KERNEL(light_bsdf_ambiently)(lighting, point, inputs, model, &untraced, seen)
            : KERNEL(light_ambiently)(lighting, point, inputs, &core, seen);
    return wide3_add(wide3_add(direct, ambient), bsdf_emission(model, inputs));
}

void KERNEL(shade_points)(const shading_scope *scope, const surface *point, const sighting *how,
                          shaded_points *result) {
    const drawable *object = point->object;
    const material *parameters = object->material;
    const material_inputs *inputs = &result->inputs;
    KERNEL(material_evaluate)(&result->inputs, point, how->anisotropy);
    result->inputs.roughness = wide_max(how->blur, inputs->roughness);
    if (inputs->lobes & LOBE_CLEARCOAT) {
        result->inputs.clearcoat_roughness = wide_max(how->blur, inputs->clearcoat_roughness);
    }

    surroundings seen;
    seen.open = seen.open_behind = wide_splat(1);
    seen.has_bent_normal = seen.has_bounce = seen.has_reflection = false;
    if (scope->ao && !object->is_sprite) {
        look_around(scope, point->on_own_mesh, inputs, how->count, &seen);
    }
    result->open = seen.open;
    result->alpha = parameters->alpha == ALPHA_BLEND ? inputs->opacity : wide_splat(1);
    result->needs_rays = false;

    const wide_float diffuse_share = 1.0F - (1.0F - seen.open) * scope->settings->ao.direct;
    if (parameters->unlit || !scope->lights) {
        // Lines and points without normals cannot be lit, but still glow.
        const bool glows = !object->source->material->unlit;
        result->radiance = glows ? wide3_add(inputs->albedo, inputs->emissive) : inputs->albedo;
    } else if (parameters->shadow_only) {
        result->radiance = (wide_vec3){0};
        result->alpha *= shadow_opacity(scope, point, result, diffuse_share);
    } else if (inputs->lobes || core_needs_bsdf(&scope->settings->image)) {
        result->radiance = light_with_bsdf(scope, point, &seen, diffuse_share, how->eta, result);
    } else {
        const brdf model = brdf_of(inputs, point->wo);
        const wide_vec3 direct =
            KERNEL(light_directly)(scope->lighting, scope->lights, point, inputs, &model, diffuse_share);
        const wide_vec3 ambient = KERNEL(light_ambiently)(scope->lighting, point, inputs, &model, &seen);
        result->radiance = wide3_add(wide3_add(direct, ambient), inputs->emissive);
    }
}
