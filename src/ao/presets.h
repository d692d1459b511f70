// What each AO quality stands for.
#ifndef AO_PRESETS_H
#define AO_PRESETS_H

#include "scene/ao_settings.h"

#include <float.h>
#include <stdint.h>

// The same settings, with the preset's value for all that was not set singly.
ao_settings ao_resolve_settings(ao_settings settings);

// `spacing` is for a picture of 1280 by 720. A smaller one shows the same detail in fewer pixels, so this
// narrows it.
ao_settings ao_settings_for_picture(ao_settings settings, int width, int height);

// Equal for settings that resolve to the same values.
uint64_t ao_settings_hash(ao_settings settings);

static inline float reach_of(const ao_settings *settings) {
    return settings->distance > 0 ? settings->distance : FLT_MAX;
}

#endif
