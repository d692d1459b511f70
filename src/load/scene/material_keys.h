// A material as a scene file describes it.
#ifndef LOAD_SCENE_MATERIAL_KEYS_H
#define LOAD_SCENE_MATERIAL_KEYS_H

#include "load/scene/keys.h"
#include "scene/animation.h"

// Filled by material_keys.
typedef struct material_description {
    material_values values;
    node flat; // its keys, with those of its bases
    const node *base, *wrinkles;
    const node *maps[MAP_COUNT];
    int pattern; // an index in pattern_names; 0 is none
    vec2 uv_scale;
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

// Filled by wrinkle_keys.
typedef struct wrinkle_description {
    float weight;
    const node *map;
} wrinkle_description;

extern const key_table wrinkle_keys;
extern const char *const pattern_names[];
extern const key_table map_keys;

#endif
