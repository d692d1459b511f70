// Turning joints towards a target: inverse kinematics, and looking. Targets here are in the model's space.
#ifndef ANIM_REACH_H
#define ANIM_REACH_H

#include "scene/actor.h"

// A node's transform under a pose, or with NULL at rest; the identity for NO_NODE.
affine node_transform(const skeleton *bones, const node_pose *nodes, uint32_t node);

// Brings the chain's tip as near to its target as the joints' limits allow.
void reach_with_chain(const actor *player, const ik_chain *chain, node_pose *nodes);

void reach_with_gaze(const skeleton *bones, const gaze *look, node_pose *nodes);

#endif
