#include "scene/material.h"

material material_default(void) {
    material plain = {
        .color = {0.5F, 0.5F, 0.5F},
        .roughness = 0.5F,
        .occlusion_strength = 1,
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
