#include "scene/material.h"

material material_default(void) {
    material plain = {
        .color = {0.5F, 0.5F, 0.5F},
        .roughness = 0.5F,
        .occlusion_strength = 1,
        .ior = 1.5F,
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
