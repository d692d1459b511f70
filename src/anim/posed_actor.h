// An actor at one moment.
#ifndef ANIM_POSED_ACTOR_H
#define ANIM_POSED_ACTOR_H

#include "scene/actor.h"

typedef struct posed_part {
    const mesh *shape; // NULL for a rigid part
    affine model_from_mesh;
    const material *material; // NULL if it never changes
    bool hidden;
} posed_part;

typedef struct posed_actor {
    affine *model_from_node;
    posed_part *parts;
    const float *properties;
    const bool *hidden; // for each node; NULL if the rig has no properties
} posed_actor;

#endif
