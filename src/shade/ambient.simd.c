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

static wide_vec3 mirrored_environment(const frame_lighting *lighting, const brdf *model) {
    const environment_light *environment = &lighting->world->environment;
    // A rough lobe's peak lies between the mirror direction and the normal.
    const wide_float lean = model->roughness * model->roughness;
    const wide_vec3 peak =
        wide3_normalize_or(wide3_lerp(mirror_direction(model), model->normal, lean), model->normal);
    const wide_vec3 turned = wide3_transform_direction(&lighting->environment_from_world, peak);
    return wide3_add_scaled(uniform_light(lighting),
                            KERNEL(environment_specular)(environment->map, &turned, model->roughness),
                            wide_splat(environment->intensity));
}

wide_vec3 KERNEL(light_ambiently)(const frame_lighting *lighting, const surface *point,
                                  const material_inputs *inputs, const brdf *model,
                                  const surroundings *seen) {
    const wide_float open = seen->open;
    wide_vec3 diffuse = uniform_light(lighting);
    wide_vec3 specular = diffuse;
    if (lighting->world->environment.map) {
        wide_vec3 normal = model->normal;
        if (seen->has_bent_normal) {
            const wide_vec3 bend = wide3_subtract(seen->bent_normal, point->normal);
            normal = wide3_normalize_or(wide3_add(normal, bend), normal);
        }
        diffuse = irradiance_with_environment(lighting, &normal);
        specular = mirrored_environment(lighting, model);
    }
    diffuse = wide3_scale(diffuse, open);
    if (seen->has_bounce) {
        diffuse = wide3_add(diffuse, seen->bounce);
    }
    specular = seen->has_reflection ? wide3_add_scaled(seen->reflection, specular, seen->reflection_open)
                                    : wide3_scale(specular, open);

    // What the specular lobe takes, the diffuse one does not get; so white shows the light as it is.
    diffuse = wide3_multiply(diffuse, model->diffuse);
    const wide_vec3 sum =
        wide3_add(diffuse, wide3_multiply(brdf_specular_albedo(model), wide3_subtract(specular, diffuse)));
    return wide3_scale(sum, inputs->openness);
}
