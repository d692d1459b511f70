// How an instance, a light or a camera is tied to what moves it (scene/animation.h).
#ifndef SCENE_MOTION_H
#define SCENE_MOTION_H

#include <stdint.h>

// All zero for a thing that stands still.
typedef struct motion {
    uint32_t link;  // 1 + the outermost of its links
    uint32_t actor; // 1 + the actor that carries it, or 0
    uint32_t index; // in that actor: an instance's part, or the node of a light or camera
} motion;

#endif
