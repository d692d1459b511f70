// What a surface is made of: glTF's metallic-roughness model and its extensions, with relief.
#ifndef SCENE_MATERIAL_H
#define SCENE_MATERIAL_H

#include "base/hash.h"
#include "image/texture.h"

enum { MAX_WRINKLES = 4 };

// Each map multiplies the material's value of the same name. scene/material_maps.h describes them.
typedef enum map_slot {
    MAP_COLOR,
    MAP_EMISSIVE,
    MAP_NORMAL,
    MAP_OPACITY,
    MAP_METALLIC,
    MAP_ROUGHNESS,
    MAP_OCCLUSION,
    MAP_HEIGHT,
    MAP_SPECULAR,
    MAP_SPECULAR_COLOR,
    MAP_TRANSMISSION,
    MAP_THICKNESS,
    MAP_DIFFUSE_TRANSMISSION,
    MAP_DIFFUSE_TRANSMISSION_COLOR,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_SHEEN_COLOR,
    MAP_SHEEN_ROUGHNESS,
    MAP_ANISOTROPY,
    MAP_IRIDESCENCE,
    MAP_IRIDESCENCE_THICKNESS,
    MAP_WRINKLES, // the first of the normal maps that add to MAP_NORMAL
    MAP_COUNT = MAP_WRINKLES + MAX_WRINKLES
} map_slot;

// The texture is read at u * u_axis + v * v_axis + offset.
typedef struct uv_transform {
    vec2 u_axis, v_axis, offset;
} uv_transform;

BEGIN_UNPADDED
typedef struct material_map {
    const texture *texture; // NULL: no map
    int uv_set;
    uv_transform transform;
    uint32_t unused;
} material_map;
END_UNPADDED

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

BEGIN_UNPADDED
typedef struct material {
    const char *name; // may be NULL
    vec3 color;       // vertex colours multiply it
    vec3 emissive;
    float metallic, roughness;
    float occlusion_strength;

    // The extensions, under glTF's names. Angles are in degrees.
    float ior; // 0 stands for infinity, so that `specular_color` alone is the reflectance at normal incidence
    float specular;
    vec3 specular_color;
    float transmission;
    float thickness; // 0: a thin wall; otherwise the mesh bounds a solid
    vec3 attenuation_color;
    float attenuation_distance; // in world units; 0: nothing is absorbed
    float dispersion;
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
    float clearcoat, clearcoat_roughness, clearcoat_normal_strength;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy, anisotropy_rotation;
    float iridescence, iridescence_ior;
    float iridescence_thickness, iridescence_thickness_min; // in nanometres, at the map's white and black

    alpha_mode alpha;
    float opacity;
    float alpha_cutoff;

    bool double_sided;           // false: back faces are not drawn
    bool unlit;                  // shows its colour as it is
    bool shadow_only;            // invisible but for the shadow and AO that fall on it
    bool glossiness;             // MAP_ROUGHNESS multiplies 1 - roughness instead
    bool normals_follow_winding; // as in glTF: they are reversed on back faces, and never on front ones
    bool fixed_tangent_frame;    // as in glTF: a map's transform moves its bumps, but does not turn them
    bool unused[6];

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

    uint32_t rig; // 1 + its place among the animation's materials; 0 if it never changes
    material_map maps[MAP_COUNT];
} material;
END_UNPADDED

// Light grey, opaque, double-sided, with no maps.
material material_default(void);

// What a material has beyond the core's diffuse and specular lobes.
enum {
    LOBE_SPECULAR = 1 << 0, // another reflectance than the default
    LOBE_ANISOTROPY = 1 << 1,
    LOBE_IRIDESCENCE = 1 << 2,
    LOBE_SHEEN = 1 << 3,
    LOBE_CLEARCOAT = 1 << 4,
    LOBE_DIFFUSE_TRANSMISSION = 1 << 5,
    LOBE_TRANSMISSION = 1 << 6,
    LOBE_REFRACTION = 1 << 7, // the transmission is into a solid
    LOBE_ROUGH_REFRACTION = 1 << 8,
};

unsigned material_lobes(const material *surface);

static inline bool material_is_glass(const material *surface) {
    return surface->transmission > 0 && !surface->unlit && !surface->shadow_only;
}

static inline bool material_transmits(const material *surface) {
    return (surface->transmission > 0 || surface->diffuse_transmission > 0) && !surface->unlit;
}

static inline bool material_is_solid(const material *surface) {
    return material_is_glass(surface) && surface->thickness > 0;
}

// The map whose coordinates the mesh's tangents should follow; NULL if the material needs none.
const material_map *material_tangent_map(const material *surface);

#endif
