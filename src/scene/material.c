#include "scene/material.h"

#define DEFAULT_IOR 1.5F

material material_default(void) {
    material plain = {
        .color = {0.5F, 0.5F, 0.5F},
        .roughness = 0.5F,
        .occlusion_strength = 1,
        .ior = DEFAULT_IOR,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .attenuation_color = {1, 1, 1},
        .diffuse_transmission_color = {1, 1, 1},
        .clearcoat_normal_strength = 1,
        .iridescence_ior = 1.3F,
        .iridescence_thickness = 400,
        .iridescence_thickness_min = 100,
        .opacity = 1,
        .alpha_cutoff = 0.5F,
        .double_sided = true,
        .normal_strength = 1,
        .relief = RELIEF_OCCLUSION,
        .height_scale = 0.02F,
        .relief_cavity = 1,
    };
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        plain.maps[slot].transform = (uv_transform){.u_axis = {1, 0}, .v_axis = {0, 1}};
    }
    return plain;
}

unsigned material_lobes(const material *surface) {
    if (surface->unlit || surface->shadow_only) {
        return 0;
    }
    const vec3 tint = surface->specular_color;
    const bool has_specular = surface->ior != DEFAULT_IOR || surface->specular != 1 || tint.x != 1 ||
                              tint.y != 1 || tint.z != 1 || surface->maps[MAP_SPECULAR].texture ||
                              surface->maps[MAP_SPECULAR_COLOR].texture;
    const bool may_be_rough = surface->roughness > 0 || surface->glossiness || surface->anisotropy > 0;
    return (has_specular ? LOBE_SPECULAR : 0) | (surface->anisotropy > 0 ? LOBE_ANISOTROPY : 0) |
           (surface->iridescence > 0 ? LOBE_IRIDESCENCE : 0) |
           (vec3_largest(surface->sheen_color) > 0 ? LOBE_SHEEN : 0) |
           (surface->clearcoat > 0 ? LOBE_CLEARCOAT : 0) |
           (surface->diffuse_transmission > 0 ? LOBE_DIFFUSE_TRANSMISSION : 0) |
           (material_is_glass(surface) ? LOBE_TRANSMISSION : 0) |
           (material_is_solid(surface) ? LOBE_REFRACTION : 0) |
           (material_is_solid(surface) && may_be_rough ? LOBE_ROUGH_REFRACTION : 0);
}

const material_map *material_tangent_map(const material *surface) {
    static const map_slot slots[] = {MAP_NORMAL, MAP_HEIGHT, MAP_CLEARCOAT_NORMAL, MAP_ANISOTROPY};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (surface->maps[slots[i]].texture) {
            return &surface->maps[slots[i]];
        }
    }
    return surface->anisotropy > 0 ? &surface->maps[MAP_ANISOTROPY] : NULL;
}
