#include "anim/simulation/ragdoll_limbs.h"

#include "anim/actor.h"

// As a share of the whole: no limb is thinner.
#define LEAST_THICKNESS 0.01F

static size_t count_joints(const skeleton *bones) {
    size_t count = 0;
    for (uint32_t i = 0; i < bones->node_count; i++) {
        count += bones->nodes[i].is_joint;
    }
    return count;
}

ragdoll *ragdoll_create(arena *memory, const actor *player, tsr_error *error) {
    const size_t nodes = player->bones->node_count;
    const size_t joints = count_joints(player->bones);
    const ragdoll figure = {.limbs = ARENA_NEW(memory, limb, joints, error),
                            .carriers = ARENA_NEW(memory, uint32_t, nodes, error),
                            .limb_from_node = ARENA_NEW(memory, affine, nodes, error),
                            .collides = ARENA_NEW(memory, bool, joints *joints, error),
                            .poses = ARENA_NEW(memory, affine, 3 * nodes, error)};
    return figure.limbs && figure.carriers && figure.limb_from_node && figure.collides && figure.poses
               ? arena_copy(memory, &figure, 1, sizeof figure, error)
               : NULL;
}

bool ragdoll_animate(const simulation_step *now, double time, affine *space_from_node, tsr_error *error) {
    if (!actor_animate(now->scene, now->player, time, space_from_node, error)) {
        return false;
    }
    for (uint32_t i = 0; i < now->player->bones->node_count; i++) {
        space_from_node[i].origin = vec3_subtract(space_from_node[i].origin, now->origin);
    }
    return true;
}

body_pose limb_pose(const limb *part, const affine *space_from_node) {
    return (body_pose){affine_point(space_from_node[part->node], part->center_in_node),
                       quaternion_from_affine(space_from_node[part->node])};
}

vec3 limb_bend(const limb *part, const limb *parent) {
    const quaternion at_rest = quaternion_compose(parent->solid.now.turn, part->rest);
    return rotation_vector(quaternion_compose(quaternion_inverse(at_rest), part->solid.now.turn));
}

// For each node, the bounds in its own space of the vertices that follow it most.
static void measure_flesh(const actor *player, box *flesh) {
    for (uint32_t i = 0; i < player->bones->node_count; i++) {
        flesh[i] = box_empty();
    }
    for (const rig_part *part = player->rig->parts; part < player->rig->parts + player->part_count; part++) {
        const mesh_deformer *deformer = part->deformer;
        for (uint32_t i = 0;
             part->skin && deformer && deformer->influence_count > 0 && i < deformer->shape->vertex_count;
             i++) {
            const size_t source = deformer->shape->sources[i];
            const uint32_t joint = deformer->influences[source * deformer->influence_count].joint;
            box *bounds = &flesh[part->skin->nodes[joint]];
            *bounds = box_include(
                *bounds, affine_point(part->skin->joint_from_mesh[joint], deformer->shape->positions[i]));
        }
    }
}

// A node without flesh is carried by the nearest limb above it, or else by the first.
static void add_limbs(const simulation_step *now, ragdoll *figure, const box *flesh) {
    const skeleton *bones = now->player->bones;
    const affine *pose = figure->poses;
    for (uint32_t i = 0; i < bones->node_count; i++) {
        const uint32_t above = bones->nodes[i].parent;
        figure->carriers[i] = above == NO_NODE ? 0 : figure->carriers[above];
        if (box_is_empty(flesh[i])) {
            continue;
        }
        limb *part = &figure->limbs[figure->limb_count];
        *part = (limb){.node = i, .center_in_node = box_center(flesh[i]), .parent = figure->carriers[i]};
        figure->carriers[i] = figure->limb_count++;
        const vec3 sides = vec3_multiply(box_size(flesh[i]), affine_axis_lengths(pose[i]));
        body_give_shape(&part->solid,
                        vec3_scale(vec3_max(sides, vec3_splat(LEAST_THICKNESS * figure->size)), 0.5F),
                        figure->size);
        part->solid.now = part->solid.previous = limb_pose(part, pose);
        body_place_shape(&part->solid);
    }
    for (uint32_t i = 0; i < bones->node_count; i++) {
        const affine space_from_limb = figure->limbs[figure->carriers[i]].solid.shape.frame;
        figure->limb_from_node[i] = affine_compose(affine_inverse(space_from_limb), pose[i]);
    }
    for (size_t i = 0; i < now->settings->ragdoll.pin_count; i++) {
        limb *part = &figure->limbs[figure->carriers[now->settings->ragdoll.pins[i]]];
        part->pinned = true;
        part->solid.per_mass = part->solid.per_inertia = 0;
    }
}

// In radians. A mirror reverses turns about X and Y, as quaternion_from_affine sees them.
static box joint_range(const simulation_step *now, uint32_t node, bool mirrored) {
    const float usual = now->settings->ragdoll.limit;
    box range = {vec3_splat(-usual), vec3_splat(usual)};
    for (size_t i = 0; i < now->player->joint_count; i++) {
        const joint_control *own = &now->player->joints[i];
        const vec3 widths = vec3_subtract(own->most, own->least);
        if (own->node == node && widths.x + widths.y + widths.z < 3 * 720) {
            range = (box){own->least, own->most};
        }
    }
    const float sign = mirrored ? -1 : 1;
    return affine_box(affine_scaling(vec3_scale((vec3){sign, sign, 1}, PI_F / 180)), range);
}

// A range is widened to hold the pose in which the ragdoll is let go, or it would snap.
static void join_limbs(const simulation_step *now, ragdoll *figure, affine *rest) {
    const skeleton *bones = now->player->bones;
    const affine *pose = figure->poses;
    const float handedness = affine_determinant(now->space_from_object) < 0 ? -1 : 1;
    for (uint32_t i = 0; i < bones->node_count; i++) {
        const uint32_t above = bones->nodes[i].parent;
        rest[i] = affine_compose(above == NO_NODE ? affine_scaling(vec3_splat(handedness)) : rest[above],
                                 affine_from_pose(bones->nodes[i].rest));
    }
    for (limb *part = figure->limbs + 1; part < figure->limbs + figure->limb_count; part++) {
        const limb *parent = &figure->limbs[part->parent];
        part->anchor = pose_local_point(part->solid.now, pose[part->node].origin);
        part->parent_anchor = pose_local_point(parent->solid.now, pose[part->node].origin);
        part->rest = quaternion_compose(quaternion_inverse(quaternion_from_affine(rest[parent->node])),
                                        quaternion_from_affine(rest[part->node]));
        const box range = box_include(joint_range(now, part->node, affine_determinant(pose[part->node]) < 0),
                                      limb_bend(part, parent));
        part->least = range.low;
        part->most = range.high;
    }
}

// Limbs that are joined, or that overlap from the start, pass through each other.
static void find_pairs(ragdoll *figure) {
    for (uint32_t a = 0; a < figure->limb_count; a++) {
        const limb *first = &figure->limbs[a];
        for (uint32_t b = 0; b < a; b++) {
            const limb *second = &figure->limbs[b];
            figure->collides[a * figure->limb_count + b] = first->parent != b &&
                                                           !body_touches(&first->solid, &second->solid) &&
                                                           !body_touches(&second->solid, &first->solid);
        }
    }
}

static vec3 shorter(vec3 a, vec3 b) {
    return vec3_dot(a, a) < vec3_dot(b, b) ? a : b;
}

// A clip may jump, where it loops, so the smaller of the changes before and after is the true one.
static void set_moving(const simulation_step *now, ragdoll *figure, const affine *before,
                       const affine *after) {
    const vec3 shove = now->settings->ragdoll.velocity;
    for (limb *part = figure->limbs; part < figure->limbs + figure->limb_count; part++) {
        body *solid = &part->solid;
        const body_pose earlier = limb_pose(part, before);
        const body_pose later = limb_pose(part, after);
        const vec3 moved = shorter(vec3_subtract(solid->now.center, earlier.center),
                                   vec3_subtract(later.center, solid->now.center));
        const vec3 turned =
            shorter(rotation_vector(quaternion_compose(solid->now.turn, quaternion_inverse(earlier.turn))),
                    rotation_vector(quaternion_compose(later.turn, quaternion_inverse(solid->now.turn))));
        solid->velocity = vec3_add_scaled(shove, moved, 1 / now->step);
        solid->spin = vec3_scale(turned, 1 / now->step);
    }
}

bool ragdoll_let_go(const simulation_step *now, ragdoll *figure, tsr_error *error) {
    const size_t nodes = now->player->bones->node_count;
    affine *before = figure->poses + nodes;
    affine *after = before + nodes;
    arena scratch = {0};
    box *flesh = ARENA_NEW(&scratch, box, nodes, error);
    const bool done = flesh && ragdoll_animate(now, now->time, figure->poses, error) &&
                      ragdoll_animate(now, now->time - (double)now->step, before, error) &&
                      ragdoll_animate(now, now->time + (double)now->step, after, error);
    if (done) {
        measure_flesh(now->player, flesh);
        add_limbs(now, figure, flesh);
        set_moving(now, figure, before, after);
        join_limbs(now, figure, before);
        find_pairs(figure);
    }
    arena_free(&scratch);
    return done;
}
