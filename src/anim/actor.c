#include "anim/actor.h"

#include "anim/clips.h"
#include "anim/deform.h"
#include "anim/motion.h"
#include "anim/properties.h"
#include "anim/reach.h"
#include "anim/simulation/simulate.h"

static bool pose_locally(arena *memory, const actor *player, double time, model_pose *pose,
                         tsr_error *error) {
    if (!clips_play(memory, player, time, pose, error)) {
        return false;
    }
    for (size_t i = 0; i < player->joint_count; i++) {
        joint_control now = player->joints[i];
        tracks_apply(now.tracks, time, &now);
        node_pose *joint = &pose->nodes[now.node];
        joint->translation = vec3_add(joint->translation, now.translate);
        joint->rotation = quaternion_compose(joint->rotation, quaternion_from_degrees(now.rotate));
        joint->scale = vec3_multiply(joint->scale, now.scale);
    }
    for (size_t i = 0; i < player->morph_count; i++) {
        morph_control now = player->morphs[i];
        tracks_apply(now.tracks, time, &now);
        pose->weights[now.index] = now.weight;
    }
    return true;
}

static void reach_for_targets(const actor *player, affine world_from_model, double time, node_pose *nodes) {
    const affine model_from_world = affine_inverse(world_from_model);
    for (size_t i = 0; i < player->chain_count; i++) {
        ik_chain now = player->chains[i];
        tracks_apply(now.tracks, time, &now);
        now.target = affine_point(model_from_world, now.target);
        if (now.weight > 0) {
            reach_with_chain(player, &now, nodes);
        }
    }
    for (size_t i = 0; i < player->gaze_count; i++) {
        gaze now = player->gazes[i];
        tracks_apply(now.tracks, time, &now);
        now.target = affine_point(model_from_world, now.target);
        reach_with_gaze(player->bones, &now, nodes);
    }
}

static affine above(const skeleton *bones, const affine *transforms, uint32_t node, affine top) {
    const uint32_t parent = bones->nodes[node].parent;
    return parent == NO_NODE ? top : transforms[parent];
}

static void compose_nodes(const skeleton *bones, const node_pose *nodes, affine top, affine *transforms) {
    for (uint32_t i = 0; i < bones->node_count; i++) {
        transforms[i] = affine_compose(above(bones, transforms, i, top), affine_from_pose(nodes[i]));
    }
}

bool actor_animate(const tsr_scene *scene, const actor *player, double time, affine *world_from_node,
                   tsr_error *error) {
    arena scratch = {0};
    model_pose pose;
    const bool done = pose_locally(&scratch, player, time, &pose, error);
    if (done) {
        const affine world_from_model = motion_transform(scene, player->motion, time);
        reach_for_targets(player, world_from_model, time, pose.nodes);
        compose_nodes(player->bones, pose.nodes, world_from_model, world_from_node);
    }
    arena_free(&scratch);
    return done;
}

// Takes each joint part of the way to its place in `world_from_node`, relative to its parent there.
static void blend_towards(const skeleton *bones, affine world_from_model, affine *world_from_node,
                          float share, node_pose *nodes) {
    for (uint32_t i = 0; i < bones->node_count; i++) {
        const affine world_from_parent = above(bones, world_from_node, i, world_from_model);
        node_pose *own = &nodes[i];
        if (!bones->nodes[i].is_joint) {
            world_from_node[i] = affine_compose(world_from_parent, affine_from_pose(*own));
            continue;
        }
        const affine local = affine_compose(affine_inverse(world_from_parent), world_from_node[i]);
        const affine unscaled = affine_compose(local, affine_inverse(affine_scaling(own->scale)));
        own->translation = vec3_lerp(own->translation, local.origin, share);
        own->rotation = quaternion_slerp(own->rotation, quaternion_from_affine(unscaled), share);
    }
}

static bool fall(const posing *pose, const actor *player, affine world_from_model, node_pose *nodes) {
    affine *world_from_node = ARENA_NEW(pose->memory, affine, player->bones->node_count, pose->error);
    if (!world_from_node) {
        return false;
    }
    compose_nodes(player->bones, nodes, world_from_model, world_from_node);
    float weight = 0;
    if (!ragdoll_simulate(pose, player, world_from_node, &weight)) {
        return false;
    }
    if (weight > 0) {
        blend_towards(player->bones, world_from_model, world_from_node, weight, nodes);
    }
    return true;
}

static bool pose_parts(const tsr_context *context, arena *memory, const actor *player, model_pose pose,
                       posed_actor *result, tsr_error *error) {
    const model_rig *rig = player->rig;
    *result = (posed_actor){.properties = pose.properties,
                            .model_from_node = ARENA_NEW(memory, affine, rig->bones.node_count, error),
                            .parts = ARENA_NEW(memory, posed_part, player->part_count, error)};
    if (!result->model_from_node || !result->parts) {
        return false;
    }
    compose_nodes(&rig->bones, pose.nodes, affine_identity(), result->model_from_node);
    for (size_t i = 0; i < player->part_count; i++) {
        const rig_part *part = &rig->parts[i];
        posed_part *posed = &result->parts[i];
        posed->model_from_mesh =
            part->skin ? affine_identity()
                       : affine_compose(result->model_from_node[part->node], part->node_from_mesh);
        if (part->deformer) {
            const deformation how = {part, pose.weights, result->model_from_node, player->skinning};
            posed->shape = mesh_deform(context, memory, &how, error);
            if (!posed->shape) {
                return false;
            }
        }
    }
    return rig->property_count == 0 || properties_pose_parts(memory, player, result, error);
}

bool actor_first_pose(const tsr_context *context, arena *memory, const actor *player, posed_actor *result,
                      tsr_error *error) {
    arena scratch = {0};
    model_pose pose;
    const bool done = pose_locally(&scratch, player, 0, &pose, error) &&
                      pose_parts(context, memory, player, pose, result, error);
    result->properties = NULL; // they were in the scratch
    arena_free(&scratch);
    return done;
}

bool actor_pose(const posing *pose, const actor *player, posed_actor *result) {
    model_pose own;
    if (!pose_locally(pose->memory, player, pose->time, &own, pose->error)) {
        return false;
    }
    const affine world_from_model = motion_transform(pose->scene, player->motion, pose->time);
    reach_for_targets(player, world_from_model, pose->time, own.nodes);
    if (player->ragdoll && !pose->without_physics && !fall(pose, player, world_from_model, own.nodes)) {
        return false;
    }
    return pose_parts(pose->context, pose->memory, player, own, result, pose->error) ||
           FAIL_WITHIN(pose->error, "%s: object %u at %g s: ", pose->scene->path, player->object_id,
                       pose->time);
}
