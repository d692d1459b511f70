// Objects that play or pose their models.
#ifndef LOAD_SCENE_ACTORS_H
#define LOAD_SCENE_ACTORS_H

#include "load/scene/placing.h"

// Puts the model that has been added since `start` in its pose of time 0, and makes it an actor if it moves.
bool actors_add(loader *load, contents_mark start, const object_description *object, const model *contents,
                uint32_t object_id);

#endif
