// Particles as one frame draws them: squares that face the camera, each with a whole image on it. They are no
// part of the geometry, so shadows and AO neither see them nor change with them.
#ifndef SCENE_BILLBOARD_H
#define SCENE_BILLBOARD_H

#include "scene/material.h"

typedef struct billboard {
    vec3 place;
    float width;
    float turn; // degrees counter-clockwise
    vec3 color;
    float opacity;
} billboard;

// One emitter's.
typedef struct billboard_cloud {
    billboard *items;
    size_t count;
    vec3 origin;              // in the world; places are measured from it
    const material *material; // only its colour and opacity maps count
    uint32_t object_id;
} billboard_cloud;

#endif
