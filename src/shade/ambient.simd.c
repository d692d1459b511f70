#include "shade/ambient.simd.h"

#include "shade/environment.simd.h"

WIDE_INLINE wide_vec3 mirror_direction(const brdf *model) {
    const wide_float twice_cosine = 2.0F * wide3_dot(model->normal, model->to_eye);
    return wide3_add_scaled(wide3_negate(model->to_eye), model->normal, twice_cosine);
}

void KERNEL(ambient_occlusion)(const shader *frame, int worker, const surface *point, const brdf *model,
                               int count, ao_answer *answer) {
    ao_query query;
    query.instance = (uint32_t)(point->object->source - frame->scene->instances);
    query.count = count;
    wide_int_store(query.triangle, point->triangle);
    wide_store(query.weight[0], point->weights.at.x);
    wide_store(query.weight[1], point->weights.at.y);
    wide_int_store(query.back, wide_int_select(point->back, wide_int_splat(1), wide_int_splat(0)));
    wide3_store(query.position, point->position);
    wide3_store(query.normal, point->normal);
    wide3_store(query.to_eye, model->to_eye);
    wide_store(query.footprint, point->pixel_size);
    wide_int_store(query.seed, point->seed);
    wide3_store(query.mirror, mirror_direction(model));
    wide_store(query.roughness, model->roughness);
    KERNEL(ao_look_up)(frame->ao, worker, &query, answer);
}

WIDE_INLINE wide_vec3 uniform_light(const shader *frame) {
    return wide3_splat(vec3_scale(frame->scene->ambient.color, frame->scene->ambient.intensity));
}

static wide_vec3 irradiance_with_environment(const shader *frame, const wide_vec3 *normal) {
    const environment_light *environment = &frame->scene->environment;
    const wide_vec3 turned = wide3_transform_direction(&frame->environment_from_world, *normal);
    return wide3_add_scaled(uniform_light(frame), KERNEL(environment_diffuse)(environment->map, &turned),
                            wide_splat(environment->intensity));
}

wide_vec3 KERNEL(ambient_irradiance)(const shader *frame, const wide_vec3 *normal) {
    return frame->scene->environment.map ? irradiance_with_environment(frame, normal) : uniform_light(frame);
}

static wide_vec3 mirrored_environment(const shader *frame, const brdf *model) {
    const environment_light *environment = &frame->scene->environment;
    // A rough lobe's peak lies between the mirror direction and the normal.
    const wide_float lean = model->roughness * model->roughness;
    const wide_vec3 peak =
        wide3_normalize_or(wide3_lerp(mirror_direction(model), model->normal, lean), model->normal);
    const wide_vec3 turned = wide3_transform_direction(&frame->environment_from_world, peak);
    return wide3_add_scaled(uniform_light(frame),
                            KERNEL(environment_specular)(environment->map, &turned, model->roughness),
                            wide_splat(environment->intensity));
}

wide_vec3 KERNEL(light_ambiently)(const shader *frame, const surface *point, const finish *look,
                                  const brdf *model, const ao_answer *occlusion, unsigned outputs) {
    const wide_float open = wide_load(occlusion->open);
    wide_vec3 diffuse = uniform_light(frame);
    wide_vec3 specular = diffuse;
    if (frame->scene->environment.map) {
        wide_vec3 normal = model->normal;
        if (outputs & AO_OUTPUT_BENT_NORMAL) {
            const wide_vec3 bend = wide3_subtract(wide3_load(occlusion->bent_normal), point->normal);
            normal = wide3_normalize_or(wide3_add(normal, bend), normal);
        }
        diffuse = irradiance_with_environment(frame, &normal);
        specular = mirrored_environment(frame, model);
    }
    diffuse = wide3_scale(diffuse, open);
    if (outputs & AO_OUTPUT_BOUNCE) {
        diffuse = wide3_add(diffuse, wide3_load(occlusion->bounce));
    }
    specular = outputs & AO_OUTPUT_REFLECTION ? wide3_add_scaled(wide3_load(occlusion->reflection), specular,
                                                                 wide_load(occlusion->reflection_open))
                                              : wide3_scale(specular, open);

    // What the specular lobe takes, the diffuse one does not get; so white shows the light as it is.
    diffuse = wide3_multiply(diffuse, model->diffuse);
    const wide_vec3 sum =
        wide3_add(diffuse, wide3_multiply(brdf_specular_albedo(model), wide3_subtract(specular, diffuse)));
    return wide3_scale(sum, look->openness);
}
