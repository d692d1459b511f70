#include "anim/simulation/body.h"

// Very light bodies cannot pass on the weight of heavy ones, so none is lighter than a cube this many units
// wide.
#define LEAST_SIDE 0.04F

static affine affine_from_body_pose(body_pose pose) {
    affine transform = affine_from_quaternion(pose.turn);
    transform.origin = pose.center;
    return transform;
}

vec3 rotation_vector(quaternion turn) {
    const float sine = vec3_length(quaternion_vector(turn));
    const float angle = 2 * (float)portable_atan2(sine, fabsf(turn.w));
    return vec3_scale(quaternion_vector(turn), copysignf(sine > 0 ? angle / sine : 0, turn.w));
}

quaternion rotation_from_vector(vec3 radians) {
    return quaternion_about(vec3_normalize_or(radians, (vec3){0, 1, 0}), vec3_length(radians));
}

// For small angles.
static void turn_by(body *part, vec3 radians) {
    const quaternion half = {radians.x / 2, radians.y / 2, radians.z / 2, 1};
    part->now.turn = quaternion_normalize(quaternion_compose(half, part->now.turn));
}

void body_give_shape(body *part, vec3 half_size, float unit) {
    const float radius = min_float(half_size.x, min_float(half_size.y, half_size.z));
    const vec3 core = vec3_subtract(half_size, vec3_splat(radius));
    part->shape = (collider){.half_size = core, .radius = radius};
    part->reach = vec3_length(core) + radius;

    const vec3 sides = vec3_max(vec3_scale(half_size, 2 / unit), vec3_splat(LEAST_SIDE));
    part->per_mass = 1 / (sides.x * sides.y * sides.z);
    part->per_inertia = part->per_mass * 12 / (vec3_dot(sides, sides) * unit * unit);

    // The core is flat, so it has one ball across, at most 3 along one side, and at most 4 along its longest.
    const int longest = core.x == vec3_largest(core) ? 0 : core.y == vec3_largest(core) ? 1 : 2;
    int counts[3];
    for (int axis = 0; axis < 3; axis++) {
        const float radii = 2 * vec3_component(core, axis) / radius;
        counts[axis] = radii < 0.2F ? 1 : min_int(2 + floor_to_int(radii / 1.5F), axis == longest ? 4 : 3);
    }
    part->ball_count = counts[0] * counts[1] * counts[2];
    for (int ball = 0; ball < part->ball_count; ball++) {
        float shares[3];
        for (int axis = 0, rest = ball; axis < 3; rest /= counts[axis++]) {
            shares[axis] =
                counts[axis] > 1 ? (float)(2 * (rest % counts[axis])) / (float)(counts[axis] - 1) - 1 : 0;
        }
        part->balls[ball] = vec3_multiply(core, (vec3){shares[0], shares[1], shares[2]});
    }
}

void body_fly(body *part, vec3 gravity, float step) {
    part->velocity = vec3_add_scaled(part->velocity, gravity, step);
    part->now.center = part->aim = vec3_add_scaled(part->now.center, part->velocity, step);
    turn_by(part, vec3_scale(part->spin, step));
}

void body_place_shape(body *part) {
    part->shape.frame = affine_from_body_pose(part->now);
    part->shape.earlier = affine_from_body_pose(part->previous);
}

// How far a unit impulse along `way` moves the point that it acts on.
static float compliance(const body *part, vec3 at, vec3 way) {
    const vec3 torque = vec3_cross(vec3_subtract(at, part->now.center), way);
    return part->per_mass + part->per_inertia * vec3_dot(torque, torque);
}

static void take_impulse(body *part, vec3 at, vec3 impulse) {
    turn_by(part, vec3_scale(vec3_cross(vec3_subtract(at, part->now.center), impulse), part->per_inertia));
    part->now.center = vec3_add_scaled(part->now.center, impulse, part->per_mass);
}

void bodies_push(body *first, body *second, vec3 at, vec3 change) {
    const vec3 way = vec3_normalize(change);
    const float total = compliance(first, at, way) + (second ? compliance(second, at, way) : 0);
    if (total > 0) {
        take_impulse(first, at, vec3_scale(change, 1 / total));
        if (second) {
            take_impulse(second, at, vec3_scale(change, -1 / total));
        }
    }
}

void bodies_twist(body *first, body *second, vec3 change) {
    const float total = first->per_inertia + second->per_inertia;
    if (total > 0) {
        turn_by(first, vec3_scale(change, first->per_inertia / total));
        turn_by(second, vec3_scale(change, -second->per_inertia / total));
    }
}

void body_collide(body *part, body *other, const collider *solid, float friction, float escape) {
    contact touch;
    if (!collider_touches(solid, part->now.center, part->reach, &touch)) {
        return;
    }
    for (int ball = 0; ball < part->ball_count; ball++) {
        const vec3 middle = pose_point(part->now, part->balls[ball]);
        if (!collider_touches(solid, middle, part->shape.radius, &touch)) {
            continue;
        }
        const vec3 at = vec3_add_scaled(middle, touch.normal, -part->shape.radius);
        const vec3 was_at = pose_point(part->previous, pose_local_point(part->now, at));
        const vec3 travel = vec3_subtract(vec3_subtract(at, was_at), collider_motion(solid, at));
        const float depth = contact_depth(touch, part->shape.radius, travel, escape);
        bodies_push(part, other, at, vec3_scale(touch.normal, depth));
        bodies_push(part, other, at, contact_friction(touch, travel, friction * depth));
        if (other) {
            body_place_shape(other);
        }
    }
}

bool body_touches(const body *part, const body *other) {
    bool touches = false;
    for (int ball = 0; ball < part->ball_count; ball++) {
        contact touch;
        touches = touches || collider_touches(&other->shape, pose_point(part->now, part->balls[ball]),
                                              part->shape.radius, &touch);
    }
    return touches;
}

void body_settle(body *part, float step) {
    const quaternion turned = quaternion_compose(part->now.turn, quaternion_inverse(part->previous.turn));
    part->velocity = vec3_add_scaled(part->velocity, vec3_subtract(part->now.center, part->aim), 1 / step);
    part->spin = vec3_scale(quaternion_vector(turned), copysignf(2 / step, turned.w));
}
