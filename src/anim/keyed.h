// A keyed camera, light or material at one moment.
#ifndef ANIM_KEYED_H
#define ANIM_KEYED_H

#include "scene/animation.h"

// False if the camera is at its target then, and so faces nowhere.
bool camera_at(const camera_rig *rig, double time, camera *view);

light light_at(const light_rig *rig, double time);
material material_at(const material_rig *rig, double time);

#endif
