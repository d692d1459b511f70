// How far instances reach, measured at their vertices: a turned bounding box would overstate it.
#ifndef LOAD_SCENE_EXTENT_H
#define LOAD_SCENE_EXTENT_H

#include "scene/scene.h"

// The largest dot(vertex - origin, direction). There is at least one instance.
float extent_along(const instance *instances, size_t count, vec3 origin, vec3 direction);

box extent_box(const instance *instances, size_t count);

#endif
