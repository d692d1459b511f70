// Running a scene's simulations up to a frame's time.
//
// Each takes fixed steps from time 0, and a frame is drawn between the two steps around it, so it does not
// depend on the frames before. The context keeps the latest states, from which later frames go on.
#ifndef ANIM_SIMULATION_SIMULATE_H
#define ANIM_SIMULATION_SIMULATE_H

#include "anim/posing.h"
#include "scene/actor.h"
#include "scene/simulation.h"

// Roughly where it will be, in its object's space.
box simulation_outline(const simulation *settings, const physics_settings *shared);

// Refuses simulations that are too large or would be unstable, without running any.
bool simulations_check(const tsr_scene *scene, tsr_error *error);

// Adds an instance or a cloud of billboards for each simulation but the ragdolls.
bool simulations_add(posing *pose);

// Replaces the transforms that the actor's clips give its nodes with its ragdoll's, and tells how much they
// weigh.
bool ragdoll_simulate(const posing *pose, const actor *player, affine *world_from_node, float *weight);

#endif
