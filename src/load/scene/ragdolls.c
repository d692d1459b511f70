#include "load/scene/ragdolls.h"

#include "anim/actor.h"
#include "load/scene/actor_parts.h"
#include "load/scene/keyframes.h"
#include "load/scene/simulation_keys.h"
#include "load/scene/simulations.h"

// The longest side of its skins, in the model's space; 0 if it has none.
static bool measure_skins(loader *load, const actor *player, float *size) {
    arena scratch = {0};
    posed_actor first;
    const bool done = actor_first_pose(load->context, &scratch, player, &first, load->error);
    box bounds = box_empty();
    for (size_t i = 0; done && i < player->part_count; i++) {
        if (player->rig->parts[i].skin && first.parts[i].shape) {
            bounds = box_union(bounds, first.parts[i].shape->bounds);
        }
    }
    *size = box_is_empty(bounds) ? 0 : vec3_largest(box_size(bounds));
    arena_free(&scratch);
    return done;
}

static bool read_pins(loader *load, const node *names, actor *player, ragdoll_settings *settings) {
    const bool is_list = names && names->kind == NODE_LIST;
    settings->pin_count = is_list ? names->count : names != NULL;
    uint32_t *pins = ARENA_NEW(&load->scene->memory, uint32_t, settings->pin_count, load->error);
    settings->pins = pins;
    bool done = pins != NULL;
    for (size_t i = 0; done && i < settings->pin_count; i++) {
        done = actor_find_joint(load, player, is_list ? &names->items[i] : names, &pins[i]);
    }
    return done;
}

// When a keyed weight first leaves 0.
static float first_rise(const track *weights) {
    float time = 0;
    for (uint32_t i = 0; i < weights->key_count; i++) {
        float weight = 0;
        track_sample(weights, weights->times[i], &weight);
        if (weight > 0) {
            return i > 0 && weights->interpolation == INTERPOLATE_STEP ? weights->times[i] : time;
        }
        time = weights->times[i];
    }
    return time;
}

bool ragdoll_read(loader *load, const object_description *object, actor *player) {
    const node *given = object->ragdoll;
    simulation *made = simulation_create(load, SIMULATION_RAGDOLL, &ragdoll_keys, given);
    if (!made) {
        return false;
    }
    ragdoll_settings *settings = &made->ragdoll;
    for (uint32_t i = 0; i < player->bones->node_count; i++) {
        settings->joint_count += player->bones->nodes[i].is_joint;
    }
    if (settings->joint_count > RAGDOLL_MAX_JOINTS) {
        return FAIL_AT(given, load->error, "the model has %u joints, more than a ragdoll's limit of %d",
                       settings->joint_count, RAGDOLL_MAX_JOINTS);
    }
    if (settings->joint_count > 0 && !measure_skins(load, player, &settings->size)) {
        return false;
    }
    if (settings->size == 0) {
        return FAIL_AT(given, load->error, "a 'ragdoll' needs a model with a skin, and this has none");
    }
    if (object->collider != COLLIDER_NONE) {
        return FAIL_AT(given, load->error, "a 'ragdoll' cannot also be a 'collider'");
    }
    if (!read_pins(load, node_find(given, "pins"), player, settings) ||
        !keyframes_read(load, &ragdoll_keys, given, offsetof(simulation, ragdoll), &settings->tracks)) {
        return false;
    }
    if (settings->tracks.count > 0 && !node_find(given, "start")) {
        settings->start = first_rise(&settings->tracks.bindings[0].keys);
    }
    player->ragdoll = made;
    return true;
}
