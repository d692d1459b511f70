// How ambient occlusion is computed.
#ifndef SCENE_AO_SETTINGS_H
#define SCENE_AO_SETTINGS_H

#include <stdbool.h>

typedef enum ao_method { AO_DISC, AO_BUNNELL, AO_TRACED, AO_NONE } ao_method;
typedef enum ao_quality { AO_DRAFT, AO_LOW, AO_MEDIUM, AO_HIGH, AO_ULTRA } ao_quality;

typedef struct ao_settings {
    ao_method method;
    ao_quality quality;
    float distance; // occluders further away are ignored; 0: unlimited
    float direct;   // 0 to 1: how much AO darkens direct diffuse light
} ao_settings;

#endif
