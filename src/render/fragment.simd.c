#include "render/fragment.simd.h"

#include "indirect/bounce.simd.h"
#include "shade/direct.simd.h"

WIDE_INLINE void put_vec3(wide_float *channels, wide_vec3 v) {
    channels[0] = v.x;
    channels[1] = v.y;
    channels[2] = v.z;
}

// The share of light that shadows and AO take away.
static wide_float shadow_opacity(const frame_lighting *lighting, const light_list *lights,
                                 const surface *point, const material_inputs *inputs, wide_float open,
                                 wide_float direct_share) {
    const direct_brightness direct = KERNEL(direct_brightness_at)(lighting, lights, point, inputs);
    const wide_float ambient = luminance(KERNEL(ambient_irradiance)(lighting, &point->normal));
    const wide_float unshadowed = direct.unshadowed + ambient;
    return wide_saturate((unshadowed - (direct.arriving * direct_share + ambient * open)) / unshadowed);
}

static void look_around(const frame_job *job, int worker, const surface *point, const brdf *model, int count,
                        surroundings *seen) {
    ao_query query;
    query.instance = (uint32_t)(point->object->source - job->world->instances);
    query.count = count;
    wide_int_store(query.triangle, point->triangle);
    wide_store(query.weight[0], point->weights.at.x);
    wide_store(query.weight[1], point->weights.at.y);
    wide_int_store(query.back, wide_int_select(point->back, wide_int_splat(1), wide_int_splat(0)));
    wide3_store(query.position, point->position);
    wide3_store(query.normal, point->normal);
    wide3_store(query.wo, model->wo);
    wide_store(query.footprint, point->pixel_size);
    wide_int_store(query.seed, point->seed);

    ao_answer answer;
    KERNEL(ao_look_up)(job->ao, worker, &query, &answer);
    seen->open = wide_load(answer.open);
    seen->has_bent_normal = job->settings->ao.bent_normals;
    if (seen->has_bent_normal) {
        seen->bent_normal = wide3_load(answer.bent_normal);
    }
    if (job->bounce) {
        KERNEL(bounce_look_up)(job->bounce, worker, &query, model, seen);
    }
}

void KERNEL(shade_fragments)(const frame_job *job, int worker, const light_list *lights,
                             const fragments *batch, wide_float channels[SHADED_CHANNELS]) {
    const frame_lighting *lighting = &job->lighting;
    const drawable *object = batch->object;
    const material *parameters = object->material;
    surface point;
    KERNEL(surface_at_pixels)
    (&point, object, &job->bins.draws[object - job->drawables], job->view, batch->triangle, &batch->place);
    KERNEL(surface_complete)(&point, lighting->has_shadows);
    drawable own;
    surface on_own_mesh;
    if (object->mesh != object->source->mesh && !object->is_sprite && (job->ao || lighting->casters)) {
        own = drawable_of(object->source);
        KERNEL(surface_on_own_mesh)(&on_own_mesh, &point, &own);
        point.on_own_mesh = &on_own_mesh;
    }
    material_inputs inputs;
    KERNEL(material_evaluate)(&inputs, &point, job->settings->image.anisotropy);
    const brdf model = brdf_of(&inputs, point.wo);

    surroundings seen;
    seen.open = wide_splat(1);
    seen.has_bent_normal = seen.has_bounce = seen.has_reflection = false;
    if (job->ao && !object->is_sprite) {
        look_around(job, worker, point.on_own_mesh, &model, batch->count, &seen);
    }
    const wide_float open = seen.open;

    wide_vec3 color = inputs.albedo;
    wide_float alpha = parameters->alpha == ALPHA_BLEND ? inputs.opacity : wide_splat(1);
    if (!parameters->unlit) {
        const wide_float diffuse_share = 1.0F - (1.0F - open) * job->settings->ao.direct;
        if (parameters->shadow_only) {
            color = (wide_vec3){0};
            alpha *= shadow_opacity(lighting, lights, &point, &inputs, open, diffuse_share);
        } else {
            const wide_vec3 direct =
                KERNEL(light_directly)(lighting, lights, &point, &inputs, &model, diffuse_share);
            const wide_vec3 ambient = KERNEL(light_ambiently)(lighting, &point, &inputs, &model, &seen);
            color = wide3_add(wide3_add(direct, ambient), inputs.emissive);
        }
    }
    put_vec3(&channels[SHADED_COLOR], wide3_scale(finite_radiance(color), alpha));
    channels[SHADED_ALPHA] = alpha;
    channels[SHADED_OCCLUSION] = 1.0F - open;
    put_vec3(&channels[SHADED_NORMAL], inputs.normal);
    put_vec3(&channels[SHADED_ALBEDO], inputs.albedo);
}
