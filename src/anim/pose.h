// A scene at one moment, as a still scene that the rest of the renderer can draw.
#ifndef ANIM_POSE_H
#define ANIM_POSE_H

#include "base/context.h"
#include "scene/scene.h"

// The scene itself if nothing in it moves, or else a copy in `memory` that shares whatever has not changed.
const tsr_scene *scene_pose(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                            tsr_error *error);

// Only its instances, and without simulating anything.
const instance *scene_pose_instances(tsr_context *context, arena *memory, const tsr_scene *scene, double time,
                                     tsr_error *error);

#endif
