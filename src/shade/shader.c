#include "shade/shader.h"

static shader_light prepare_light(const light *source) {
    shader_light prepared = {.source = source,
                             .strength = vec3_scale(source->color, source->intensity / PI_F)};
    prepared.source_radius =
        source->type == LIGHT_DIRECTIONAL ? (float)tan_degrees((double)source->size / 2) : source->size / 2;
    prepared.traced = source->shadows == SHADOWS_TRACED;
    if (light_has_range(source)) {
        prepared.per_range_squared = 1 / (source->range * source->range);
    }
    if (source->type == LIGHT_SPOT) {
        const float outer = (float)cos_degrees(source->outer_angle);
        prepared.cone_scale = 1 / max_float((float)cos_degrees(source->inner_angle) - outer, 1e-6F);
        prepared.cone_offset = -outer * prepared.cone_scale;
    }
    return prepared;
}

bool shader_prepare_lights(shader *frame, arena *memory, tsr_error *error) {
    const tsr_scene *scene = frame->scene;
    shader_light *lights = ARENA_NEW(memory, shader_light, scene->light_count, error);
    if (!lights) {
        return false;
    }
    frame->lights = lights;
    frame->light_count = 0;
    for (size_t i = 0; i < scene->light_count; i++) {
        if (light_shines(&scene->lights[i])) {
            shader_light *prepared = &lights[frame->light_count++];
            *prepared = prepare_light(&scene->lights[i]);
            if (frame->atlas) {
                prepared->sections = frame->atlas->lights[i].count > 0 ? &frame->atlas->lights[i] : NULL;
            } else {
                prepared->traced = prepared->source->shadows != SHADOWS_NONE;
                prepared->source_radius = 0;
            }
            frame->has_shadows |= prepared->sections || prepared->traced;
        }
    }
    frame->rounding =
        4 * FLT_EPSILON * vec3_largest(vec3_max(vec3_abs(scene->bounds.low), vec3_abs(scene->bounds.high)));
    frame->environment_from_world = affine_rotation((vec3){0, -scene->environment.rotation, 0});
    return true;
}

void shader_list_lights(const shader *frame, vec2 low, vec2 high, light_list *list) {
    list->count = 0;
    for (size_t i = 0; i < frame->light_count; i++) {
        const light *source = frame->lights[i].source;
        if (!light_has_range(source) ||
            view_sees_sphere(frame->view, low, high, source->position, source->range)) {
            list->lights[list->count++] = &frame->lights[i];
        }
    }
}
