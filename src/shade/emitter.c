#include "shade/emitter.h"

#include "base/hash.h"
#include "shade/environment.h"

static uint64_t hash_light(uint64_t seed, const light *source) {
    const vec3 values[] = {source->color,
                           source->position,
                           source->direction,
                           {source->intensity, source->range, source->size},
                           {source->inner_angle, source->outer_angle, 0}};
    return hash_bytes(hash_pair(seed, hash_pair(source->type, source->shadows)), values, sizeof values);
}

static uint64_t hash_scene_lighting(const tsr_scene *scene) {
    const environment_light *environment = &scene->environment;
    const vec3 values[] = {scene->ambient.color,
                           {scene->ambient.intensity, environment->intensity, environment->rotation}};
    uint64_t hash =
        hash_bytes(environment->map ? environment_hash(environment->map) : 0, values, sizeof values);
    for (size_t i = 0; i < scene->light_count; i++) {
        hash = hash_light(hash, &scene->lights[i]);
    }
    return hash;
}

bool emitter_lighting(tsr_context *context, arena *memory, const tsr_scene *scene, ao_lighting *lighting,
                      tsr_error *error) {
    emitter_shader *emitter = ARENA_NEW(memory, emitter_shader, 1, error);
    const shader_light **lights = ARENA_NEW(memory, const shader_light *, scene->light_count, error);
    if (!emitter || !lights) {
        return false;
    }
    emitter->shader = (shader){.scene = scene, .casters = shadow_tree_prepare(context, scene, error)};
    if (!emitter->shader.casters || !shader_prepare_lights(&emitter->shader, memory, error)) {
        return false;
    }
    emitter->all_lights = (light_list){lights, emitter->shader.light_count};
    for (size_t i = 0; i < emitter->shader.light_count; i++) {
        lights[i] = &emitter->shader.lights[i];
    }
    *lighting =
        (ao_lighting){KERNEL_FOR(context->isa, emitter_radiance), emitter, hash_scene_lighting(scene)};
    return true;
}
