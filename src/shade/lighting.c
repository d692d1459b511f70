#include "shade/lighting.h"

static prepared_light prepare_light(const light *source) {
    prepared_light prepared = {.source = source,
                               .strength = vec3_scale(source->color, source->intensity / PI_F)};
    prepared.source_radius = light_source_radius(source);
    prepared.traced = source->shadows == SHADOWS_TRACED;
    if (light_has_range(source)) {
        prepared.per_range_squared = 1 / (source->range * source->range);
    }
    if (source->type == LIGHT_SPOT) {
        const vec2 cone = light_cone(source);
        prepared.cone_scale = cone.x;
        prepared.cone_offset = cone.y;
    }
    return prepared;
}

static bool prepare_glass(tsr_context *context, frame_lighting *lighting, tsr_error *error) {
    const world *posed = lighting->world;
    bool has_shadows = false;
    for (size_t i = 0; i < lighting->all_lights.count; i++) {
        has_shadows |= lighting->all_lights.lights[i]->source->shadows != SHADOWS_NONE;
    }
    if (!has_shadows || !(world_lobes(posed) & LOBE_TRANSMISSION)) {
        return true;
    }
    lighting->has_shadows = true;
    lighting->glass = world_bvh_prepare(context, posed, RAYS_SEEK_GLASS, error);
    lighting->rays = lighting->glass ? ray_bvh_prepare(context, posed, error) : NULL;
    return lighting->rays != NULL;
}

bool lighting_prepare(tsr_context *context, frame_lighting *lighting, tsr_error *error) {
    const world *posed = lighting->world;
    prepared_light *lights = ARENA_NEW(posed->memory, prepared_light, posed->light_count, error);
    light_list *all = &lighting->all_lights;
    *all = (light_list){ARENA_NEW(posed->memory, const prepared_light *, posed->light_count, error), 0};
    if (!lights || !all->lights) {
        return false;
    }
    for (size_t i = 0; i < posed->light_count; i++) {
        if (light_shines(&posed->lights[i])) {
            prepared_light *prepared = &lights[all->count];
            *prepared = prepare_light(&posed->lights[i]);
            if (lighting->atlas) {
                prepared->sections =
                    prepared->source->shadows == SHADOWS_MAP ? &lighting->atlas->lights[i] : NULL;
            } else {
                prepared->traced = prepared->source->shadows != SHADOWS_NONE;
                prepared->source_radius = lighting->soft_rays > 0 ? prepared->source_radius : 0;
            }
            lighting->has_shadows |= prepared->sections || prepared->traced;
            all->lights[all->count++] = prepared;
        }
    }
    lighting->environment_from_world = affine_rotation((vec3){0, -posed->environment.rotation, 0});
    const bool needs_casters = lighting->has_shadows && !lighting->incoherent;
    lighting->casters = needs_casters ? world_bvh_prepare(context, posed, RAYS_SEEK_LIGHTS, error) : NULL;
    return (lighting->casters || !needs_casters) && prepare_glass(context, lighting, error) &&
           albedo_tables_prepare(context, posed, false, &lighting->tables, error);
}

void lighting_list(const frame_lighting *lighting, vec2 low, vec2 high, light_list *list) {
    list->count = 0;
    for (size_t i = 0; i < lighting->all_lights.count; i++) {
        const prepared_light *lamp = lighting->all_lights.lights[i];
        if (!light_has_range(lamp->source) ||
            view_sees_sphere(lighting->view, low, high, lamp->source->position, lamp->source->range)) {
            list->lights[list->count++] = lamp;
        }
    }
}
