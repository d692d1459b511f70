// Playing and blending an actor's clips.
#ifndef ANIM_CLIPS_H
#define ANIM_CLIPS_H

#include "scene/actor.h"

// A model's pose, in one block of memory (see rig_clip).
typedef struct model_pose {
    node_pose *nodes;
    float *weights, *properties;
} model_pose;

// Each value is the weighted mean of the clips that drive it. Where their weights sum to less than 1, the
// rest pose makes up the difference.
bool clips_play(arena *memory, const actor *player, double time, model_pose *pose, tsr_error *error);

#endif
