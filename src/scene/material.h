// What a surface is made of: glTF's metallic-roughness model, with relief.
#ifndef SCENE_MATERIAL_H
#define SCENE_MATERIAL_H

#include "image/texture.h"

enum { MAX_WRINKLES = 4 };

// Each map multiplies the material's value of the same name.
typedef enum map_slot {
    MAP_COLOR,    // TEXTURE_COLOR
    MAP_EMISSIVE, // TEXTURE_COLOR
    MAP_NORMAL,   // TEXTURE_VECTOR
    MAP_OPACITY,  // this and those up to MAP_HEIGHT are TEXTURE_SCALAR
    MAP_METALLIC,
    MAP_ROUGHNESS,
    MAP_OCCLUSION,
    MAP_HEIGHT,
    MAP_WRINKLES, // TEXTURE_VECTOR: the first of the normal maps that add to MAP_NORMAL
    MAP_COUNT = MAP_WRINKLES + MAX_WRINKLES
} map_slot;

// The texture is read at u * u_axis + v * v_axis + offset.
typedef struct uv_transform {
    vec2 u_axis, v_axis, offset;
} uv_transform;

typedef struct material_map {
    const texture *texture; // NULL: no map
    int uv_set;
    uv_transform transform;
} material_map;

typedef enum alpha_mode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } alpha_mode;
typedef enum normal_green { GREEN_UP, GREEN_DOWN } normal_green;
typedef enum normal_space { NORMAL_SPACE_TANGENT, NORMAL_SPACE_OBJECT } normal_space;

// How a height map shows. Unless there is a normal map, every mode takes its normals from the heights.
typedef enum relief_mode {
    RELIEF_NONE,
    RELIEF_PARALLAX,
    RELIEF_STEEP,
    RELIEF_OCCLUSION,
    RELIEF_DISPLACE,
} relief_mode;

// Which lights `occlusion` relief shadows itself from: those that cast shadows, none, or all.
typedef enum self_shadows { SELF_SHADOWS_AS_LIGHT, SELF_SHADOWS_NEVER, SELF_SHADOWS_ALWAYS } self_shadows;

typedef struct material {
    const char *name; // may be NULL
    vec3 color;       // vertex colours multiply it
    vec3 emissive;
    float metallic, roughness;
    float occlusion_strength;

    alpha_mode alpha;
    float opacity;
    float alpha_cutoff;

    bool double_sided; // false: back faces are not drawn
    bool unlit;        // shows its colour as it is
    bool shadow_only;  // invisible but for the shadow and AO that fall on it

    float normal_strength;
    normal_green normal_green;
    normal_space normal_space;
    int wrinkle_count;
    float wrinkle_weights[MAX_WRINKLES];

    relief_mode relief;
    float height_scale; // world units from white, on the surface, down to black
    int relief_steps;   // 0: adaptive
    self_shadows relief_shadows;
    float relief_cavity; // 0 to 1: how much occlusion mode darkens ambient light in its hollows

    material_map maps[MAP_COUNT];
    uint32_t rig; // 1 + its place among the animation's materials; 0 if it never changes
} material;

// Light grey, opaque, double-sided, with no maps.
material material_default(void);

#endif
