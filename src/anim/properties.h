// What a model's animated properties do to its parts, lights and cameras.
#ifndef ANIM_PROPERTIES_H
#define ANIM_PROPERTIES_H

#include "anim/posed_actor.h"
#include "scene/camera.h"
#include "scene/light.h"

// Sets what is hidden, and the parts' materials, from `posed->properties`.
bool properties_pose_parts(arena *memory, const actor *player, posed_actor *posed, tsr_error *error);

// For a light or a camera in the space of its node.
light properties_pose_light(const actor *player, const posed_actor *posed, uint32_t node, light source);
camera properties_pose_camera(const actor *player, const posed_actor *posed, uint32_t node, camera view);

#endif
