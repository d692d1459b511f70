// Everything in a scene that is keyed or plays a clip. Each `tracks` drives the struct that holds it.
#ifndef SCENE_ANIMATION_H
#define SCENE_ANIMATION_H

#include "scene/actor.h"
#include "scene/placement.h"
#include "scene/scene.h"

typedef struct keyed_placement {
    placement place;
    track_set tracks;
} keyed_placement;

// One step of a moving thing's way to world space: its inner links, then `keyed`, then `fixed`.
typedef struct motion_link {
    affine fixed;
    const keyed_placement *keyed; // NULL at the innermost
    uint32_t inner;               // 1 + its index; 0 at the innermost
} motion_link;

// A light in the space where its links begin.
typedef struct light_rig {
    light source;
    vec3 target;
    bool aims; // at the target
    track_set tracks;
} light_rig;

// The values of a material that can be keyed, before they are combined.
typedef struct material_values {
    material surface;
    float emissive_strength;
    vec2 uv_offset;
} material_values;

typedef struct material_rig {
    const material *loaded;
    vec3 emissive;
    float emissive_strength;
    vec2 uv_offset;
    track_set tracks; // these drive a material_values
} material_rig;

typedef struct animation {
    float duration; // until the last key, or the end of the longest clip's first round
    box reach;      // of the instances that move, at moments spread over that time
    const motion_link *links;
    const actor *actors;
    const material_rig *materials;
    size_t actor_count, material_count;
    const camera_rig *camera; // NULL: still, or carried by a model
    track_set ambient, environment;
} animation;

#endif
