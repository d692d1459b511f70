// A ragdoll that follows its clips until it is let go, and then falls: ball joints with limits hold its limbs
// together, and the limbs collide with the scene's colliders and with each other.
#include "anim/simulation/ragdoll_limbs.h"

// In the time that it takes to fall half of its own size.
enum { STEPS_A_FALL = 400, MIN_STEPS_PER_SECOND = 240 };

// A joint costs as much as this many points, and a pair of them as much as a quarter of one.
enum { POINTS_A_JOINT = 40 };

// In its own sizes a second.
#define ESCAPE_SPEED 0.1F

#define SKIN_FRICTION 0.3F

// As a share of its size: a limb that stays this near to one place is lying still.
#define STILL_DISTANCE 0.003F

static float ragdoll_size(const simulation_step *first) {
    return first->settings->ragdoll.size * vec3_largest(affine_axis_lengths(first->space_from_object));
}

static simulation_needs ragdoll_needs(const simulation_step *first) {
    const ragdoll_settings *settings = &first->settings->ragdoll;
    const float size = ragdoll_size(first);
    const float falling = STEPS_A_FALL * sqrtf(vec3_length(first->physics->gravity) / size);
    const float flying = 100 * vec3_length(settings->velocity) / size;
    return (simulation_needs){settings->joint_count * (POINTS_A_JOINT + settings->joint_count / 8.0),
                              max_float(max_float(falling, flying), MIN_STEPS_PER_SECOND), 0};
}

static bool let_go_when_due(const simulation_step *now, ragdoll *figure, tsr_error *error) {
    return now->time + (double)now->step <= (double)now->settings->ragdoll.start ||
           ragdoll_let_go(now, figure, error);
}

static void *start_ragdoll(const simulation_step *first, arena *memory, tsr_error *error) {
    ragdoll *figure = ragdoll_create(memory, first->player, error);
    if (figure) {
        figure->size = ragdoll_size(first);
    }
    return figure && let_go_when_due(first, figure, error) ? figure : NULL;
}

static void hold_joint(limb *part, limb *parent) {
    const vec3 bend = limb_bend(part, parent);
    const vec3 allowed = vec3_min(vec3_max(bend, part->least), part->most);
    if (!vec3_equal(allowed, bend)) {
        const quaternion wanted = quaternion_compose(quaternion_compose(parent->solid.now.turn, part->rest),
                                                     rotation_from_vector(allowed));
        bodies_twist(&part->solid, &parent->solid,
                     rotation_vector(quaternion_compose(wanted, quaternion_inverse(part->solid.now.turn))));
    }
    const vec3 own = pose_point(part->solid.now, part->anchor);
    const vec3 parents = pose_point(parent->solid.now, part->parent_anchor);
    bodies_push(&part->solid, &parent->solid, vec3_lerp(own, parents, 0.5F), vec3_subtract(parents, own));
}

static void collide(const simulation_step *now, const ragdoll *figure, uint32_t index) {
    body *own = &figure->limbs[index].solid;
    const float escape = ESCAPE_SPEED * figure->size * now->step;
    for (uint32_t before = 0; before < index; before++) {
        body *other = &figure->limbs[before].solid;
        const vec3 apart = vec3_subtract(own->now.center, other->now.center);
        const float reach = own->reach + other->reach;
        if (figure->collides[index * figure->limb_count + before] && vec3_dot(apart, apart) < reach * reach) {
            body_place_shape(other);
            body_collide(own, other, &other->shape, SKIN_FRICTION, escape);
        }
    }
    for (size_t i = 0; i < now->collider_count; i++) {
        body_collide(own, NULL, &now->colliders[i], now->settings->friction, escape);
    }
}

// Takes a share of the spin between two limbs from each, by how easily it turns.
static void damp_joint(body *own, body *parent, float share) {
    const float total = own->per_inertia + parent->per_inertia;
    if (total > 0) {
        const vec3 change = vec3_scale(vec3_subtract(parent->spin, own->spin), share / total);
        own->spin = vec3_add_scaled(own->spin, change, own->per_inertia);
        parent->spin = vec3_add_scaled(parent->spin, change, -parent->per_inertia);
    }
}

static bool is_disturbed(const simulation_step *now, const ragdoll *figure) {
    bool disturbed = now->settings->ragdoll.pin_count > 0;
    for (size_t i = 0; i < now->collider_count; i++) {
        disturbed |= collider_moves(&now->colliders[i]);
    }
    for (const limb *part = figure->limbs; part < figure->limbs + figure->limb_count; part++) {
        const vec3 strayed = vec3_subtract(part->solid.now.center, part->lying_at);
        disturbed |= vec3_length(strayed) > STILL_DISTANCE * figure->size;
    }
    return disturbed;
}

// What the solver leaves over would make a ragdoll creep along the floor for ever. So it sleeps once it has
// lain still for as long as it would take to fall half of its size.
static bool sleeps(const simulation_step *now, ragdoll *figure) {
    const bool disturbed = is_disturbed(now, figure);
    figure->still_time = disturbed ? 0 : figure->still_time + now->step;
    for (uint32_t i = 0; disturbed && i < figure->limb_count; i++) {
        figure->limbs[i].lying_at = figure->limbs[i].solid.now.center;
    }
    return figure->still_time * figure->still_time * vec3_length(now->physics->gravity) > figure->size;
}

static bool step_ragdoll(const simulation_step *now, void *state, tsr_error *error) {
    ragdoll *figure = state;
    const ragdoll_settings *settings = &now->settings->ragdoll;
    if (figure->limb_count == 0) {
        return let_go_when_due(now, figure, error);
    }
    if (settings->pin_count > 0 && !ragdoll_animate(now, now->time, figure->poses, error)) {
        return false;
    }
    limb *limbs = figure->limbs;
    const limb *end = limbs + figure->limb_count;
    for (limb *part = limbs; part < end; part++) {
        part->solid.previous = part->solid.now;
    }
    if (sleeps(now, figure)) {
        return true;
    }
    for (limb *part = limbs; part < end; part++) {
        if (part->pinned) {
            part->solid.now = limb_pose(part, figure->poses);
        } else {
            body_fly(&part->solid, now->physics->gravity, now->step);
        }
    }
    for (limb *part = limbs + 1; part < end; part++) {
        hold_joint(part, &limbs[part->parent]);
    }
    for (uint32_t i = 0; i < figure->limb_count; i++) {
        collide(now, figure, i);
    }
    const float slowing = settings->damping * now->step;
    for (limb *part = limbs; part < end; part++) {
        body_settle(&part->solid, now->step);
        if (part > limbs) {
            damp_joint(&part->solid, &limbs[part->parent].solid, slowing / (1 + slowing));
        }
    }
    return true;
}

// Each limb is hung exactly from its parent, so that bones keep their length whatever the solver left over.
static void pose_ragdoll(const simulation_step *now, void *state, float share, affine *world_from_node) {
    const ragdoll *figure = state;
    affine *world_from_limb = figure->poses;
    for (uint32_t i = 0; i < figure->limb_count; i++) {
        const limb *part = &figure->limbs[i];
        const body *solid = &part->solid;
        affine *placed = &world_from_limb[i];
        *placed = affine_from_quaternion(quaternion_slerp(solid->previous.turn, solid->now.turn, share));
        placed->origin =
            i > 0 && !part->pinned
                ? vec3_subtract(affine_point(world_from_limb[part->parent], part->parent_anchor),
                                affine_direction(*placed, part->anchor))
                : vec3_add(vec3_lerp(solid->previous.center, solid->now.center, share), now->origin);
    }
    for (uint32_t i = 0; figure->limb_count > 0 && i < now->player->bones->node_count; i++) {
        if (!figure->limbs[figure->carriers[i]].pinned) {
            world_from_node[i] =
                affine_compose(world_from_limb[figure->carriers[i]], figure->limb_from_node[i]);
        }
    }
}

const solver ragdoll_solver = {.noun = "ragdoll",
                               .cure = "make it larger, or lower its 'velocity' or the gravity",
                               .needs = ragdoll_needs,
                               .start = start_ragdoll,
                               .step = step_ragdoll,
                               .pose = pose_ragdoll};
