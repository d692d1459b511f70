// Posing an actor: clips, then the scene's joints and morphs, inverse kinematics, looking, and a ragdoll.
#ifndef ANIM_ACTOR_H
#define ANIM_ACTOR_H

#include "anim/posed_actor.h"
#include "anim/posing.h"
#include "scene/actor.h"

bool actor_pose(const posing *pose, const actor *player, posed_actor *result);

// At time 0, without what depends on the actor's place in the world. Meshes go in `memory`.
bool actor_first_pose(const tsr_context *context, arena *memory, const actor *player, posed_actor *result,
                      tsr_error *error);

// Everything but the ragdoll, at any time. Writes a transform for each node.
bool actor_animate(const tsr_scene *scene, const actor *player, double time, affine *world_from_node,
                   tsr_error *error);

#endif
