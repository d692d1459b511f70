// An object's `ragdoll`.
#ifndef LOAD_SCENE_RAGDOLLS_H
#define LOAD_SCENE_RAGDOLLS_H

#include "load/scene/loader.h"
#include "load/scene/object_keys.h"

// For an actor that has all its other parts.
bool ragdoll_read(loader *load, const object_description *object, actor *player);

#endif
