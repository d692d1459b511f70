// Inverse kinematics is by damped least squares (Wampler 1986) over each joint's three angles, which are
// what the limits bound. It starts from the pose of the clips at every frame, so it needs no history.
#include "anim/reach.h"

enum { MAX_ROUNDS = 200, BENT_ROUNDS = 60, MAX_ANGLES = 3 * MAX_CHAIN_JOINTS };

// Shares of the chain's length.
#define TOLERANCE 1e-5F
#define LEAST_DAMPING 0.02F

// A straight limb has no way to shorten that a slope could show. So it starts bent by this many degrees, and
// for the first rounds stays as far from its limits, where a hinge is straight.
#define FIRST_BEND 3.0F

#define RADIANS_A_DEGREE (PI_F / 180)

// Lengths are in the space of the chain's parent.
typedef struct solver {
    int joint_count;
    uint32_t nodes[MAX_CHAIN_JOINTS + 1]; // from the top down to the tip
    node_pose poses[MAX_CHAIN_JOINTS + 1];
    quaternion rest[MAX_CHAIN_JOINTS];
    float angles[MAX_ANGLES], least[MAX_ANGLES], most[MAX_ANGLES]; // degrees

    vec3 tip;
    float length;
    vec3 sweeps[MAX_ANGLES]; // how the tip moves for each radian, in chain lengths
} solver;

affine node_transform(const skeleton *bones, const node_pose *nodes, uint32_t node) {
    affine transform = affine_identity();
    for (; node != NO_NODE; node = bones->nodes[node].parent) {
        transform =
            affine_compose(affine_from_pose(nodes ? nodes[node] : bones->nodes[node].rest), transform);
    }
    return transform;
}

static quaternion joint_rotation(const solver *state, int joint, vec3 used) {
    const float *angles = &state->angles[3 * (size_t)joint];
    const vec3 degrees = vec3_multiply((vec3){angles[0], angles[1], angles[2]}, used);
    return quaternion_compose(state->rest[joint], quaternion_from_degrees(degrees));
}

static void measure(solver *state) {
    affine frames[MAX_CHAIN_JOINTS + 1];
    frames[0] = affine_identity();
    for (int joint = 0; joint < state->joint_count; joint++) {
        state->poses[joint].rotation = joint_rotation(state, joint, vec3_splat(1));
        frames[joint + 1] = affine_compose(frames[joint], affine_from_pose(state->poses[joint]));
    }
    state->tip = affine_point(frames[state->joint_count], state->poses[state->joint_count].translation);
    state->length = FLT_MIN;
    for (int joint = 0; joint < state->joint_count; joint++) {
        state->length +=
            vec3_length(affine_direction(frames[joint + 1], state->poses[joint + 1].translation));
    }
    for (int joint = 0; joint < state->joint_count; joint++) {
        const vec3 arm = affine_direction(affine_inverse(frames[joint]),
                                          vec3_subtract(state->tip, frames[joint + 1].origin));
        // Each axis has been turned by the angles that are applied after its own.
        const vec3 axes[3] = {
            quaternion_rotate(state->poses[joint].rotation, (vec3){1, 0, 0}),
            quaternion_rotate(joint_rotation(state, joint, (vec3){0, 0, 1}), (vec3){0, 1, 0}),
            quaternion_rotate(state->rest[joint], (vec3){0, 0, 1})};
        for (int axis = 0; axis < 3; axis++) {
            state->sweeps[3 * joint + axis] =
                vec3_scale(affine_direction(frames[joint], vec3_cross(axes[axis], arm)), 1 / state->length);
        }
    }
}

// (J Jᵀ + damping² I)⁻¹ miss. Damping by the miss keeps steps short while the target is far or out of reach.
static vec3 damped_pull(const solver *state, vec3 miss) {
    affine sums = affine_scaling(vec3_splat(LEAST_DAMPING * LEAST_DAMPING + 2 * vec3_length(miss)));
    for (int i = 0; i < 3 * state->joint_count; i++) {
        const vec3 sweep = state->sweeps[i];
        sums.x = vec3_add_scaled(sums.x, sweep, sweep.x);
        sums.y = vec3_add_scaled(sums.y, sweep, sweep.y);
        sums.z = vec3_add_scaled(sums.z, sweep, sweep.z);
    }
    return affine_direction(affine_inverse(sums), miss);
}

// Keeps `margin` degrees from the limits, where there is room.
static float limited(const solver *state, int i, float angle, float margin) {
    margin = min_float(margin, (state->most[i] - state->least[i]) / 4);
    return clamp_float(angle, state->least[i] + margin, state->most[i] - margin);
}

static void improve(solver *state, vec3 miss, float margin) {
    // An angle that is pressed against its limit leaves the work to the others.
    for (int i = 0; i < 3 * state->joint_count; i++) {
        const float way = vec3_dot(state->sweeps[i], miss) > 0 ? 1 : -1;
        if ((limited(state, i, state->angles[i] + way, margin) - state->angles[i]) * way <= 0) {
            state->sweeps[i] = vec3_splat(0);
        }
    }
    const vec3 pull = damped_pull(state, miss);
    for (int i = 0; i < 3 * state->joint_count; i++) {
        const float turned = state->angles[i] + vec3_dot(state->sweeps[i], pull) / RADIANS_A_DEGREE;
        state->angles[i] = limited(state, i, turned, margin);
    }
}

static void start_joint(const actor *player, solver *state, int joint) {
    const uint32_t node = state->nodes[joint];
    joint_control limits = {.least = vec3_splat(-360), .most = vec3_splat(360)};
    for (size_t i = 0; i < player->joint_count; i++) {
        limits = player->joints[i].node == node ? player->joints[i] : limits;
    }
    state->rest[joint] = player->bones->nodes[node].rest.rotation;
    const vec3 degrees = quaternion_to_degrees(
        quaternion_compose(quaternion_inverse(state->rest[joint]), state->poses[joint].rotation));
    for (int axis = 0; axis < 3; axis++) {
        const int i = 3 * joint + axis;
        state->least[i] = vec3_component(limits.least, axis);
        state->most[i] = vec3_component(limits.most, axis);
        state->angles[i] = limited(state, i, vec3_component(degrees, axis), 0);
    }
}

// Towards the side where each joint has more room.
static void bend(solver *state) {
    for (int i = 3; i < 3 * state->joint_count; i++) {
        const float way = state->least[i] + state->most[i] < 0 ? -FIRST_BEND : FIRST_BEND;
        state->angles[i] = limited(state, i, state->angles[i] + way, 0);
    }
}

void reach_with_chain(const actor *player, const ik_chain *chain, node_pose *nodes) {
    solver state = {.joint_count = (int)chain->length};
    uint32_t node = chain->tip;
    for (int joint = state.joint_count; joint >= 0; joint--) {
        state.nodes[joint] = node;
        state.poses[joint] = nodes[node];
        node = player->bones->nodes[node].parent;
    }
    for (int joint = 0; joint < state.joint_count; joint++) {
        start_joint(player, &state, joint);
    }
    const vec3 target =
        affine_point(affine_inverse(node_transform(player->bones, nodes, node)), chain->target);
    for (int round = 0; round <= MAX_ROUNDS; round++) {
        measure(&state);
        const vec3 miss = vec3_scale(vec3_subtract(target, state.tip), 1 / state.length);
        if (!(vec3_length(miss) > TOLERANCE && vec3_is_finite(miss))) {
            break;
        }
        if (round == 0) {
            bend(&state);
        } else {
            improve(&state, miss, round < BENT_ROUNDS ? FIRST_BEND : 0);
        }
    }
    for (int joint = 0; joint < state.joint_count; joint++) {
        quaternion *rotation = &nodes[state.nodes[joint]].rotation;
        *rotation = quaternion_slerp(*rotation, state.poses[joint].rotation, chain->weight);
    }
}

// A turn to the side and then a nod, so that a head does not roll.
void reach_with_gaze(const skeleton *bones, const gaze *look, node_pose *nodes) {
    const node_pose before = nodes[look->node];
    const affine parent_from_model =
        affine_inverse(node_transform(bones, nodes, bones->nodes[look->node].parent));
    const vec3 forward = vec3_normalize(affine_direction(affine_from_pose(before), look->forward));
    const vec3 up = vec3_normalize(affine_direction(affine_from_pose(before), look->up));
    const vec3 sight = vec3_subtract(affine_point(parent_from_model, look->target), before.translation);

    const vec3 side = vec3_cross(up, forward);
    const float ahead = vec3_dot(sight, forward);
    const float aside = vec3_dot(sight, side);
    float turn = (float)portable_atan2(aside, ahead);
    float nod = (float)portable_atan2(-vec3_dot(sight, up), vec3_length((vec3){ahead, aside, 0}));
    const float whole = vec3_length((vec3){turn, nod, 0});
    const float most = look->max_angle * RADIANS_A_DEGREE;
    const float share = look->weight * (whole > most ? most / whole : 1);
    turn *= share;
    nod *= share;
    const quaternion change = quaternion_compose(quaternion_about(up, turn), quaternion_about(side, nod));
    nodes[look->node].rotation = quaternion_normalize(quaternion_compose(change, before.rotation));
}
