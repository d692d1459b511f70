#include "shade/ambient.simd.h"

#include "shade/environment.simd.h"

WIDE_INLINE wide_vec3 uniform_light(const frame_lighting *lighting) {
    return wide3_splat(vec3_scale(lighting->world->ambient.color, lighting->world->ambient.intensity));
}

static wide_vec3 irradiance_with_environment(const frame_lighting *lighting, const wide_vec3 *normal) {
    const environment_light *environment = &lighting->world->environment;
    const wide_vec3 turned = wide3_transform_direction(&lighting->environment_from_world, *normal);
    return wide3_add_scaled(uniform_light(lighting), KERNEL(environment_diffuse)(environment->map, &turned),
                            wide_splat(environment->intensity));
}

wide_vec3 KERNEL(ambient_irradiance)(const frame_lighting *lighting, const wide_vec3 *normal) {
    return lighting->world->environment.map ? irradiance_with_environment(lighting, normal)
                                            : uniform_light(lighting);
}

wide_vec3 KERNEL(ambient_radiance)(const frame_lighting *lighting, const wide_vec3 *direction,
                                   wide_float roughness) {
    const environment_light *environment = &lighting->world->environment;
    if (!environment->map) {
        return uniform_light(lighting);
    }
    const wide_vec3 turned = wide3_transform_direction(&lighting->environment_from_world, *direction);
    return wide3_add_scaled(uniform_light(lighting),
                            KERNEL(environment_specular)(environment->map, &turned, roughness),
                            wide_splat(environment->intensity));
}

wide_vec3 KERNEL(ambient_in_lobe)(const frame_lighting *lighting, const specular_lobe *lobe) {
    // A rough lobe's peak lies between the mirror direction and the normal.
    const wide_float lean = lobe->roughness * lobe->roughness;
    const wide_vec3 peak =
        wide3_normalize_or(wide3_lerp(mirror_direction(lobe), lobe->normal, lean), lobe->normal);
    return KERNEL(ambient_radiance)(lighting, &peak, lobe->roughness);
}

// What a white diffuse surface shows.
WIDE_INLINE wide_vec3 diffuse_light(const frame_lighting *lighting, const surface *point, wide_vec3 normal,
                                    const surroundings *seen) {
    wide_vec3 radiance = uniform_light(lighting);
    if (lighting->world->environment.map) {
        if (seen->has_bent_normal) {
            normal = wide3_normalize_or(wide3_add(normal, wide3_subtract(seen->bent_normal, point->normal)),
                                        normal);
        }
        radiance = irradiance_with_environment(lighting, &normal);
    }
    radiance = wide3_scale(radiance, seen->open);
    return seen->has_bounce ? wide3_add(radiance, seen->bounce) : radiance;
}

WIDE_INLINE wide_vec3 specular_light(const frame_lighting *lighting, specular_lobe lobe,
                                     const surroundings *seen) {
    const wide_vec3 radiance =
        lighting->world->environment.map ? KERNEL(ambient_in_lobe)(lighting, &lobe) : uniform_light(lighting);
    return seen->has_reflection ? wide3_add_scaled(seen->reflection, radiance, seen->reflection_open)
                                : wide3_scale(radiance, seen->open);
}

wide_vec3 KERNEL(light_ambiently)(const frame_lighting *lighting, const surface *point,
                                  const material_inputs *inputs, const brdf *model,
                                  const surroundings *seen) {
    const wide_vec3 diffuse =
        wide3_multiply(diffuse_light(lighting, point, model->normal, seen), model->diffuse);
    const wide_vec3 specular =
        specular_light(lighting, (specular_lobe){model->normal, model->wo, model->roughness}, seen);

    // What the dielectric's specular lobe takes, its diffuse one does not get; so white shows the light as it
    // is.
    const split_sum fit = brdf_split_sum(model);
    wide_vec3 sum =
        wide3_add_scaled(diffuse, wide3_subtract(wide3_scale(specular, 1.0F - inputs->metallic), diffuse),
                         specular_albedo(fit, wide_splat(DIELECTRIC_F0)));
    if (point->object->material->metallic > 0) {
        const wide_vec3 f0 = mixed_f0(inputs->albedo, wide_splat(1));
        const wide_vec3 metal = {specular_albedo(fit, f0.x), specular_albedo(fit, f0.y),
                                 specular_albedo(fit, f0.z)};
        sum = wide3_add_scaled(sum, wide3_multiply(metal, specular), inputs->metallic);
    }
    return wide3_scale(sum, inputs->openness);
}

// One look-up cannot be stretched, so the normal is bent as on a cylinder (KHR_materials_anisotropy).
specular_lobe KERNEL(base_lobe_of)(const bsdf *model, const material_inputs *inputs, wide_vec3 wo) {
    const shading_frame *frame = &model->base.frame;
    specular_lobe lobe = {frame->normal, wo, model->roughness};
    if (model->lobes & LOBE_ANISOTROPY) {
        const wide_vec3 bent =
            wide3_normalize(wide3_cross(wide3_cross(frame->bitangent, wo), frame->bitangent));
        const wide_float straight = 1.0F - inputs->anisotropy * (1.0F - model->roughness);
        lobe.normal = wide3_normalize_or(
            wide3_lerp(bent, frame->normal, straight * straight * (straight * straight)), frame->normal);
    }
    return lobe;
}

// Sheen scatters back, most of all along the surface.
static wide_vec3 sheen_light(const frame_lighting *lighting, const surface *point, const bsdf *model,
                             const surroundings *seen) {
    const wide_vec3 normal = model->base.frame.normal;
    const wide_vec3 along = wide3_add_scaled(point->wo, normal, -wide3_dot(point->wo, normal));
    return diffuse_light(lighting, point, wide3_normalize(wide3_add(normal, along)), seen);
}

wide_vec3 KERNEL(light_bsdf_ambiently)(const frame_lighting *lighting, const surface *point,
                                       const material_inputs *inputs, const bsdf *model,
                                       const lobe_albedos *albedos, const surroundings *seen) {
    const wide_vec3 normal = model->base.frame.normal;
    const wide_vec3 specular = specular_light(lighting, KERNEL(base_lobe_of)(model, inputs, point->wo), seen);
    wide_vec3 sum = wide3_add(wide3_multiply(albedos->diffuse, diffuse_light(lighting, point, normal, seen)),
                              wide3_multiply(albedos->specular, specular));
    if (model->lobes & LOBE_DIFFUSE_TRANSMISSION) {
        const wide_vec3 behind = wide3_negate(normal);
        const wide_vec3 radiance =
            wide3_scale(KERNEL(ambient_irradiance)(lighting, &behind), seen->open_behind);
        sum = wide3_add(sum, wide3_multiply(albedos->diffuse_transmission, radiance));
    }
    if (model->lobes & LOBE_SHEEN) {
        sum = wide3_add(sum, wide3_multiply(albedos->sheen, sheen_light(lighting, point, model, seen)));
    }
    if (model->lobes & LOBE_CLEARCOAT) {
        const specular_lobe coat = {model->coat.frame.normal, point->wo, inputs->clearcoat_roughness};
        sum = wide3_add_scaled(sum, specular_light(lighting, coat, seen), albedos->coat);
    }
    return wide3_scale(sum, inputs->openness);
}
