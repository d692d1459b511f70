#include "render/path/scene.h"

#include "shade/medium.h"

static bool prepare_instances(path_scene *scene, tsr_error *error) {
    const world *posed = scene->world;
    drawable *drawables = ARENA_NEW(posed->memory, drawable, posed->instance_count, error);
    vec3 *transmittances = drawables ? ARENA_NEW(posed->memory, vec3, posed->instance_count, error) : NULL;
    for (size_t i = 0; transmittances && i < posed->instance_count; i++) {
        const material *surface = posed->instances[i].material;
        drawables[i] = drawable_of(&posed->instances[i]);
        transmittances[i] = medium_log2_transmittance(surface);
        scene->has_solids |= material_is_solid(surface);
        scene->has_panes |= material_is_glass(surface) && !material_is_solid(surface);
    }
    scene->drawables = drawables;
    scene->log2_transmittances = transmittances;
    return transmittances != NULL;
}

static bool prepare_suns(path_scene *scene, tsr_error *error) {
    const world *posed = scene->world;
    sun *suns = ARENA_NEW(posed->memory, sun, posed->light_count, error);
    for (size_t i = 0; suns && i < posed->light_count; i++) {
        const light *source = &posed->lights[i];
        if (source->type == LIGHT_DIRECTIONAL && light_shines(source) && !source->is_in_panorama) {
            const float sine = (float)sin_degrees((double)source->size / 2);
            suns[scene->sun_count++] =
                (sun){vec3_scale(source->direction, -1), vec3_scale(source->color, source->intensity),
                      sine * sine, source->shadows == SHADOWS_NONE};
        }
    }
    scene->suns = suns;
    return suns != NULL;
}

static bool warn_of_parallax(const tsr_context *context, const world *posed, tsr_error *error) {
    for (const instance *placed = posed->instances; placed < END_OF(posed->instances, posed->instance_count);
         placed++) {
        if (instance_has_relief(placed) && placed->material->relief != RELIEF_DISPLACE) {
            return context_warn(
                context, error, WARNING_INTEGRATOR,
                "%s: object %u keeps its parallax, which casts no shadow: the path tracer cannot "
                "displace a mesh or a material that changes",
                posed->path, placed->object_id);
        }
    }
    return true;
}

bool path_scene_prepare(tsr_context *context, path_scene *scene, tsr_error *error) {
    const world *posed = scene->world;
    return warn_of_parallax(context, posed, error) && (scene->bvh = ray_bvh_prepare(context, posed, error)) &&
           prepare_instances(scene, error) &&
           albedo_tables_prepare(context, posed, true, &scene->tables, error) &&
           sky_light_prepare(context, posed, &scene->sky, error) && prepare_suns(scene, error) &&
           (scene->lights = light_tree_prepare(context, posed, true, error));
}
