// What the parts of the bounce share.
#ifndef INDIRECT_BOUNCE_FIELD_H
#define INDIRECT_BOUNCE_FIELD_H

#include "ao/gatherer.h"
#include "indirect/bounce.h"
#include "indirect/glow.h"
#include "shade/lighting.h"

// A receiver's channels are the bounce and then, for reflections, these for each bin: sums over the
// directions that are nearest to its axis.
enum { BIN_RED, BIN_GREEN, BIN_BLUE, BIN_OPEN, BIN_TOTAL, BIN_CHANNELS };
enum { BOUNCE_CHANNELS = 3, REFLECTION_BINS = 48 };

struct bounce_field {
    uint64_t hash; // of the world and the settings
    gatherer scope;
    frame_lighting
        lighting; // the field must not depend on the camera, so this has no view, and traced shadows
    glow_estimator receiver_glow, patch_glow;
    direction_set fan; // for the ambient light on patches
    vec3 bin_axes[REFLECTION_BINS];
    sightings *scratch; // for each worker
    store patches;      // the radiance of pieces of triangles
    field receivers;
};

typedef struct patch_light {
    vec3 reflected, emitted;
} patch_light;

// The radiance that leaves a patch of this width, taken as diffuse: its emission, and its colour under direct
// light, under the `open` share of ambient light, and under the irradiance over pi from emitters.
KERNEL_DECLARE(patch_light, bounce_radiance, const frame_lighting *lighting, surface_hit hit, float width,
               float open, vec3 glow);

#endif
