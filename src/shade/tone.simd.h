// Tone curves: from linear radiance to linear display values in [0, 1].
#ifndef SHADE_TONE_SIMD_H
#define SHADE_TONE_SIMD_H

#include "base/wide_vector.h"
#include "scene/image_settings.h"

// Khronos PBR Neutral: takes off the 4% that a dielectric reflects, leaves colours alone up to 0.76, and then
// compresses the brightest channel while fading towards white.
WIDE_INLINE wide_vec3 tone_neutral(wide_vec3 color) {
    const float knee = 0.76F;
    const float desaturation = 0.15F;
    const wide_float least = wide_min(color.x, wide_min(color.y, color.z));
    const wide_float offset =
        wide_select(wide_less(least, wide_splat(0.08F)), least - 6.25F * least * least, wide_splat(0.04F));
    color = wide3_subtract(color, wide3_grey(offset));

    const wide_float peak = wide_max(color.x, wide_max(color.y, color.z));
    const wide_mask bright = wide_less(wide_splat(knee), peak);
    if (!wide_any(bright)) {
        return color;
    }
    const wide_float new_peak = 1.0F - (1 - knee) * (1 - knee) / (peak + (1 - 2 * knee));
    const wide_float kept = 1.0F / (desaturation * (peak - new_peak) + 1.0F);
    return wide3_select(bright, wide3_lerp(wide3_grey(new_peak), wide3_scale(color, new_peak / peak), kept),
                        color);
}

WIDE_INLINE wide_float aces_channel(wide_float value) {
    value = wide_min(value, wide_splat(1e4F));
    return (value * (value + 0.0245786F) - 0.000090537F) /
           (value * (0.983729F * value + 0.432951F) + 0.238081F);
}

// Stephen Hill's fit to the ACES reference and output transforms, brightened by 1 / 0.6 as glTF viewers do.
WIDE_INLINE wide_vec3 tone_aces(wide_vec3 color) {
    static const affine aces_from_srgb = {.x = {0.59719F, 0.07600F, 0.02840F},
                                          .y = {0.35458F, 0.90834F, 0.13383F},
                                          .z = {0.04823F, 0.01566F, 0.83777F}};
    static const affine srgb_from_aces = {.x = {1.60475F, -0.10208F, -0.00327F},
                                          .y = {-0.53108F, 1.10813F, -0.07276F},
                                          .z = {-0.07367F, -0.00605F, 1.07602F}};
    const wide_vec3 aces =
        wide3_transform_direction(&aces_from_srgb, wide3_scale(color, wide_splat(1 / 0.6F)));
    return wide3_transform_direction(
        &srgb_from_aces, (wide_vec3){aces_channel(aces.x), aces_channel(aces.y), aces_channel(aces.z)});
}

WIDE_INLINE wide_vec3 tone_map(wide_vec3 color, tone_curve curve) {
    if (curve != TONE_NONE) {
        color = curve == TONE_NEUTRAL ? tone_neutral(color) : tone_aces(color);
    }
    return (wide_vec3){wide_saturate(color.x), wide_saturate(color.y), wide_saturate(color.z)};
}

#endif
