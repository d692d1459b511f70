// A skinned model as rigid bodies: one for each joint that has the most say over some vertices, shaped to fit
// them.
#ifndef ANIM_SIMULATION_RAGDOLL_LIMBS_H
#define ANIM_SIMULATION_RAGDOLL_LIMBS_H

#include "anim/simulation/body.h"
#include "scene/actor.h"

typedef struct limb {
    body solid;
    uint32_t node;
    vec3 center_in_node;
    bool pinned;
    vec3 lying_at; // its centre when the ragdoll last stirred
    // Every limb but the first hangs from an earlier one.
    uint32_t parent;
    vec3 anchor, parent_anchor; // the joint, in each one's own space
    quaternion rest;            // its turn, relative to the parent's
    vec3 least, most;           // a rotation vector from there
} limb;

typedef struct ragdoll {
    limb *limbs;
    uint32_t limb_count; // 0 until it is let go
    uint32_t *carriers;  // each node's limb
    affine *limb_from_node;
    bool *collides;   // for each pair of limbs
    affine *poses;    // room for three poses of the nodes
    float size;       // of the whole, in the simulation's space
    float still_time; // since it last stirred
} ragdoll;

ragdoll *ragdoll_create(arena *memory, const actor *player, tsr_error *error);

// Shapes and joins the limbs in the clips' pose of this moment, and gives them the clips' velocities.
bool ragdoll_let_go(const simulation_step *now, ragdoll *figure, tsr_error *error);

// The clips' pose at some time, in the simulation's space.
bool ragdoll_animate(const simulation_step *now, double time, affine *space_from_node, tsr_error *error);

body_pose limb_pose(const limb *part, const affine *space_from_node);

// How far a limb is turned from its rest on its parent, as a rotation vector in its own space.
vec3 limb_bend(const limb *part, const limb *parent);

#endif
