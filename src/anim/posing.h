// A scene while it is being posed.
#ifndef ANIM_POSING_H
#define ANIM_POSING_H

#include "world/world.h"

typedef struct posing {
    tsr_context *context;
    arena *memory;          // the frame's
    const tsr_scene *scene; // as loaded
    double time;
    tsr_error *error;
    bool without_physics;
    const struct posed_actor *actors;
    instance *instances; // the world's, in the order of the scene's
    world *posed;
    ARRAY(instance) added; // to follow the scene's own instances; their meshes have been through mesh_bound
} posing;

#endif
