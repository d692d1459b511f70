#include "ao/presets.h"

#include "base/elementary.h"
#include "base/hash.h"

#define NARROWEST_SPACING 0.28F // of what the settings say

static const ao_accuracy PRESETS[] = {
    // directions, disc_angle, spacing, spread, rays, disc_count, passes
    [AO_DRAFT] = {128, 0.45F, 20, 1.2F, 16, 5000, 2},   //
    [AO_LOW] = {256, 0.35F, 14, 0.9F, 32, 20000, 2},    //
    [AO_MEDIUM] = {512, 0.28F, 10, 0.7F, 64, 50000, 2}, //
    [AO_HIGH] = {1024, 0.18F, 6, 0.5F, 256, 100000, 2}, //
    [AO_ULTRA] = {2048, 0.12F, 4, 0.3F, 2048, 200000, 2},
};

ao_settings ao_resolve_settings(ao_settings settings) {
    const ao_accuracy set = settings.accuracy;
    const ao_accuracy preset = PRESETS[settings.quality];
    settings.accuracy = (ao_accuracy){
        .directions = set.directions > 0 ? set.directions : preset.directions,
        .disc_angle = set.disc_angle > 0 ? set.disc_angle : preset.disc_angle,
        .spacing = set.spacing > 0 ? set.spacing : preset.spacing,
        .spread = set.spread > 0 ? set.spread : preset.spread,
        .rays = set.rays > 0 ? set.rays : preset.rays,
        .disc_count = set.disc_count > 0 ? set.disc_count : preset.disc_count,
        .passes = set.passes > 0 ? set.passes : preset.passes,
    };
    return settings;
}

ao_settings ao_settings_for_picture(ao_settings settings, int width, int height) {
    const float share_of_side = sqrtf((float)width * (float)height / (1280 * 720));
    const float factor = min_float(sqrtf(share_of_side), 2.0F * share_of_side);
    settings.accuracy.spacing =
        ao_resolve_settings(settings).accuracy.spacing * clamp_float(factor, NARROWEST_SPACING, 1);
    return settings;
}

uint64_t ao_settings_hash(ao_settings settings) {
    ao_settings resolved = ao_resolve_settings(settings);
    resolved.quality = 0;
    return hash_bytes(0, &resolved, sizeof resolved);
}
