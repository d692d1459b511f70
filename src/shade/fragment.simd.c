#include "shade/fragment.simd.h"

#include "shade/ambient.simd.h"
#include "shade/direct.simd.h"

WIDE_INLINE void put_vec3(wide_float *channels, wide_vec3 v) {
    channels[0] = v.x;
    channels[1] = v.y;
    channels[2] = v.z;
}

// The share of light that shadows and AO take away.
static wide_float shadow_opacity(const shader *frame, const light_list *lights, const surface *point,
                                 const finish *look, wide_float open, wide_float direct_share) {
    const direct_brightness direct = KERNEL(direct_brightness_at)(frame, lights, point, look);
    const wide_float ambient = luminance(KERNEL(ambient_irradiance)(frame, &point->normal));
    const wide_float unshadowed = direct.unshadowed + ambient;
    return wide_saturate((unshadowed - (direct.arriving * direct_share + ambient * open)) / unshadowed);
}

void KERNEL(shade_fragments)(const shader *frame, int worker, const light_list *lights,
                             const fragments *batch, wide_float channels[SHADED_CHANNELS]) {
    const drawable *object = batch->object;
    const material *recipe = object->material;
    surface point;
    KERNEL(surface_at_pixels)
    (&point, object, &frame->draws[object - frame->drawables], frame->view, batch->triangle, &batch->place);
    KERNEL(surface_complete)(&point, frame->has_shadows);
    drawable own;
    surface on_own_mesh;
    if (object->mesh != object->source->mesh && !object->is_sprite && (frame->ao || frame->casters)) {
        own = drawable_of(object->source);
        KERNEL(surface_on_own_mesh)(&on_own_mesh, &point, &own);
        point.on_own_mesh = &on_own_mesh;
    }
    finish look;
    KERNEL(finish_evaluate)(&look, &point, frame->scene->image.anisotropy);
    const brdf model = brdf_of(&look, point.to_eye);

    ao_answer occlusion;
    const bool has_ao = frame->ao && !object->is_sprite;
    wide_store(occlusion.open, wide_splat(1));
    if (has_ao) {
        KERNEL(ambient_occlusion)(frame, worker, point.on_own_mesh, &model, batch->count, &occlusion);
    }
    const wide_float open = wide_load(occlusion.open);

    wide_vec3 color = look.albedo;
    wide_float alpha = recipe->alpha == ALPHA_BLEND ? look.opacity : wide_splat(1);
    if (!recipe->unlit) {
        const wide_float diffuse_share = 1.0F - (1.0F - open) * frame->scene->ao.direct;
        if (recipe->shadow_only) {
            color = (wide_vec3){0};
            alpha *= shadow_opacity(frame, lights, &point, &look, open, diffuse_share);
        } else {
            const wide_vec3 direct =
                KERNEL(light_directly)(frame, lights, &point, &look, &model, diffuse_share);
            const wide_vec3 ambient = KERNEL(light_ambiently)(frame, &point, &look, &model, &occlusion,
                                                              has_ao ? frame->ao_outputs : 0);
            color = wide3_add(wide3_add(direct, ambient), look.emissive);
        }
    }
    put_vec3(&channels[SHADED_COLOR], wide3_scale(finite_radiance(color), alpha));
    channels[SHADED_ALPHA] = alpha;
    channels[SHADED_OCCLUSION] = 1.0F - open;
    put_vec3(&channels[SHADED_NORMAL], look.normal);
    put_vec3(&channels[SHADED_ALBEDO], look.albedo);
}
