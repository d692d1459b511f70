// A material as a scene file describes it.
#ifndef LOAD_SCENE_MATERIAL_KEYS_H
#define LOAD_SCENE_MATERIAL_KEYS_H

#include "load/scene/keys.h"
#include "scene/material.h"

// Filled by material_keys.
typedef struct material_description {
    material surface;
    const node *base;
    const node *maps[MAP_COUNT];
    int pattern; // an index in pattern_names; 0 is none
    float emissive_strength;
    vec2 uv_scale, uv_offset;
    float uv_rotation;
    bool relief_shadows;
} material_description;

// Filled by map_keys.
typedef struct map_description {
    const node *file;
    texture_channel channel;
    texture_wrap wrap;
    int filter; // 0 linear, 1 nearest
    bool mipmaps;
    int uv_set;
} map_description;

extern const char *const pattern_names[];
extern const key_table map_keys;

#endif
