#include "shade/emitter.h"

#include "shade/ambient.simd.h"
#include "shade/direct.simd.h"

void KERNEL(emitter_radiance)(void *user, int worker, const ao_emitters *points,
                              float radiance[3][MAX_LANES]) {
    (void)worker;
    const emitter_shader *emitter = user;
    const shader *frame = &emitter->shader;
    const drawable object = drawable_of(&frame->scene->instances[points->instance]);
    const wide_vec2 weights = {wide_load(points->weight[0]), wide_load(points->weight[1])};
    const wide_mask back = wide_int_less(wide_int_splat(0), wide_int_load(points->back));
    surface point;
    KERNEL(surface_at_weights)(&point, &object, wide_int_load(points->triangle), &weights, back,
                               wide_load(points->width));

    // Whatever the surface is, it scatters its colour evenly.
    finish look;
    KERNEL(finish_evaluate)(&look, &point, 1);
    look.metallic = wide_splat(0);
    look.roughness = wide_splat(1);
    look.normal = point.normal;
    look.self_shadows = SELF_SHADOWS_NEVER;
    const brdf model = brdf_of(&look, point.normal);

    wide_vec3 color = look.albedo;
    if (!object.material->unlit) {
        const wide_vec3 direct =
            KERNEL(light_directly)(frame, &emitter->all_lights, &point, &look, &model, wide_splat(1));
        const wide_vec3 ambient = wide3_multiply(wide3_scale(look.albedo, wide_load(points->open)),
                                                 KERNEL(ambient_irradiance)(frame, &point.normal));
        color = wide3_add(wide3_add(direct, ambient), look.emissive);
    }
    wide3_store(radiance, finite_radiance(color));
}
