// A scene while it is being posed.
#ifndef ANIM_POSING_H
#define ANIM_POSING_H

#include "base/context.h"
#include "scene/scene.h"

typedef struct posing {
    tsr_context *context;
    arena *memory;          // the frame's
    const tsr_scene *scene; // as loaded
    double time;
    tsr_error *error;
    bool without_physics;
    const struct posed_actor *actors;
    instance *instances;   // the posed scene's, in the order of the loaded one's
    tsr_scene *posed;      // its camera is ready before anything is added
    ARRAY(instance) added; // to follow the scene's own instances; their meshes have been through mesh_bound
} posing;

#endif
