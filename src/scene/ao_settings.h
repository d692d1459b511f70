// How ambient occlusion is computed.
#ifndef SCENE_AO_SETTINGS_H
#define SCENE_AO_SETTINGS_H

#include "base/hash.h"

#include <stdbool.h>

typedef enum ao_method { AO_DISC, AO_BUNNELL, AO_TRACED, AO_NONE } ao_method;
typedef enum ao_quality { AO_DRAFT, AO_LOW, AO_MEDIUM, AO_HIGH, AO_ULTRA } ao_quality;
typedef enum ao_discs { AO_DISCS_POISSON, AO_DISCS_VERTEX } ao_discs;

enum {
    AO_MIN_DIRECTIONS = 32,
    AO_MAX_DIRECTIONS = 4096,
    AO_MAX_RAYS = 65536,
    AO_MAX_DISCS = 10 * 1000 * 1000,
    AO_MAX_PASSES = 8,
};

// The values that a quality stands for. Each is 0 unless it has been set singly.
typedef struct ao_accuracy {
    int directions;   // disc: bits in a receiver's visibility mask
    float disc_angle; // a cluster is one disc when its radius is under this share of its distance
    float spacing;    // pixels between receivers, at most, beside an occluder
    float spread;     // elsewhere, the spacing as a share of the distance to the nearest occluder
    int rays;         // traced: for each pixel
    int disc_count;   // bunnell, with Poisson discs
    int passes;       // bunnell
} ao_accuracy;

BEGIN_UNPADDED
typedef struct ao_settings {
    ao_method method;
    ao_quality quality;
    float distance; // occluders further away are ignored; 0: unlimited
    float direct;   // 0 to 1: how much AO darkens direct diffuse light
    bool bent_normals, bounce, reflections, unused;
    ao_discs discs; // bunnell
    ao_accuracy accuracy;
} ao_settings;
END_UNPADDED

// Traced at ultra, showing what `settings` shows.
static inline ao_settings ao_reference_settings(ao_settings settings) {
    settings.method = AO_TRACED;
    settings.quality = AO_ULTRA;
    settings.discs = AO_DISCS_POISSON;
    settings.accuracy = (ao_accuracy){0};
    return settings;
}

#endif
