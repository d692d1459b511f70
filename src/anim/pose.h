// From a scene and a time to a world.
#ifndef ANIM_POSE_H
#define ANIM_POSE_H

#include "world/world.h"

// The world is in `memory`, and shares with the scene whatever has not changed.
const world *scene_pose(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                        tsr_error *error);

// Only its instances, and without simulating anything.
const instance *scene_pose_instances(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                                     tsr_error *error);

#endif
