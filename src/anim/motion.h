// Where keyframes have carried a thing.
#ifndef ANIM_MOTION_H
#define ANIM_MOTION_H

#include "scene/scene.h"

// To world space, from the space where the links begin: for what an actor carries, the model's.
affine motion_transform(const tsr_scene *scene, motion moving, double time);

// Of a loaded instance. It is cheap because it plays no clips: a part of a model keeps its pose of time 0.
affine instance_transform_at(const tsr_scene *scene, const instance *placed, double time);

#endif
