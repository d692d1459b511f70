#include "load/scene/actors.h"

#include "anim/actor.h"
#include "load/scene/actor_parts.h"
#include "load/scene/moving.h"
#include "load/scene/ragdolls.h"

static uint64_t count_deformed_vertices(const actor *player) {
    uint64_t count = 0;
    for (size_t i = 0; player->rig->parts && i < player->part_count; i++) {
        const mesh_deformer *deformer = player->rig->parts[i].deformer;
        count += deformer ? deformer->shape->vertex_count : 0;
    }
    return count;
}

// glTF's lights and cameras stand at their node's origin, and face along its -Z.
static light light_on_node(light source) {
    source.position = vec3_splat(0);
    source.direction = (vec3){0, 0, -1};
    return source;
}

static camera camera_on_node(camera view) {
    view.position = vec3_splat(0);
    view.forward = (vec3){0, 0, -1};
    view.up = (vec3){0, 1, 0};
    return view;
}

// `actor_number` is 0 for a pose that never changes.
static bool carry_lights_and_cameras(loader *load, contents_mark start, const model_rig *rig,
                                     const posed_actor *first, uint32_t actor_number) {
    bool done = true;
    for (size_t i = 0; done && start.model_lights + i < load->model_lights.count; i++) {
        light *source = &load->model_lights.items[start.model_lights + i];
        const light_rig own = {.source = light_on_node(*source)};
        *source = light_moved(first->model_from_node[rig->light_nodes[i]], own.source);
        source->motion = (motion){.actor = actor_number, .index = rig->light_nodes[i]};
        done = !actor_number || moving_begin_light(load, source, &own);
    }
    for (size_t i = 0; done && start.model_cameras + i < load->model_cameras.count; i++) {
        camera *view = &load->model_cameras.items[start.model_cameras + i];
        const affine model_from_node = first->model_from_node[rig->camera_nodes[i]];
        camera own = camera_on_node(*view);
        // The node's scale is not the camera's.
        own.height /= max_float(vec3_length(model_from_node.y), (float)SCENE_MIN_POSITIVE);
        *view = camera_moved(model_from_node, own);
        view->motion = (motion){.actor = actor_number, .index = rig->camera_nodes[i]};
        done = !actor_number || moving_begin_camera(load, view, &own);
    }
    return done;
}

static bool take_pose(loader *load, contents_mark start, const actor *player, const posed_actor *first,
                      uint32_t actor_number) {
    bool done = carry_lights_and_cameras(load, start, player->rig, first, actor_number);
    for (uint32_t i = 0; done && i < player->part_count; i++) {
        instance *placed = &load->instances.items[start.instances + i];
        placed->mesh = first->parts[i].shape ? first->parts[i].shape : placed->mesh;
        placed->world_from_object = first->parts[i].model_from_mesh;
        placed->motion = (motion){.actor = actor_number, .index = i};
        placed->deforms = actor_number && first->parts[i].shape;
        done = !actor_number || moving_begin(load, &placed->motion, affine_identity());
    }
    return done;
}

bool actors_add(loader *load, contents_mark start, const object_description *object, const model *contents,
                uint32_t object_id) {
    static const model_rig no_rig = {0};
    const model_rig *rig = contents->rig ? contents->rig : &no_rig;
    actor player = {
        .rig = rig, .bones = &rig->bones, .object_id = object_id, .part_count = contents->part_count};
    load->objects.items[object_id - 1].rig = contents->rig;
    bool moves = false;
    if (!actor_parts_read(load, &object->acting, object->up == UP_Z ? (vec3){0, 0, 1} : (vec3){0, 1, 0},
                          &player, &moves)) {
        return false;
    }
    if (object->ragdoll && !ragdoll_read(load, object, &player)) {
        return false;
    }
    // Properties act only as a frame is posed, even those of a clip that stands still.
    moves = moves || player.ragdoll || rig->can_hide || (rig->property_count > 0 && player.layer_count > 0);
    const uint64_t deformed = count_deformed_vertices(&player);
    const bool deforms = deformed > 0;
    if (!contents->rig || !(moves || deforms || player.layer_count > 0 || player.joint_count > 0)) {
        return true;
    }
    if (moves && deforms && (object->simplify || object->lod > 0)) {
        return FAIL_AT(object->mesh, load->error,
                       "'simplify' and 'lod' cannot follow a skin or a morph that moves; set 'clip: none'");
    }
    load->moves.posed += deformed + rig->bones.node_count + rig->weight_count;
    if (load->moves.posed > SCENE_MAX_POSED) {
        return FAIL_AT(object->mesh, load->error,
                       "more than the limit of %d posed vertices and nodes; use 'instances' or 'repeat', "
                       "whose copies share a pose",
                       SCENE_MAX_POSED);
    }
    posed_actor first;
    const bool done = actor_first_pose(load->context, &load->scene->memory, &player, &first, load->error) &&
                      (!moves || (moving_begin(load, &player.motion, affine_identity()) &&
                                  ARRAY_PUSH(load->moves.actors, player, load->error))) &&
                      take_pose(load, start, &player, &first, moves ? (uint32_t)load->moves.actors.count : 0);
    return done || FAIL_FROM(object->mesh, load->error);
}
