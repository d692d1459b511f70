// Light off the occluders (after Christensen, Point-based approximate color bleeding, 2008). A receiver finds
// the nearest disc or triangle in each direction, and averages their radiance: over the hemisphere for the
// bounce, and into a few fixed directions for reflections.
#ifndef AO_INDIRECT_H
#define AO_INDIRECT_H

#include "ao/field.h"
#include "ao/gather.h"

// A receiver's channels are the bounce and then, for reflections, these for each bin: sums over the
// directions that are nearest to its axis.
enum { BIN_RED, BIN_GREEN, BIN_BLUE, BIN_OPEN, BIN_TOTAL, BIN_CHANNELS };
enum { BOUNCE_CHANNELS = 3, REFLECTION_BINS = 48 };

typedef struct indirect_light {
    arena memory;
    ao_lighting lighting;
    uint64_t hash; // of the lighting and the materials
    bool has_reflections;
    float reach;
    direction_set fan; // for the ambient light on patches
    vec3 bin_axes[REFLECTION_BINS];
    sightings *scratch; // for each worker
    store patches;      // the radiance of pieces of triangles
    field receivers;
} indirect_light;

// All but the field, whose method calls indirect_evaluate. Gathers may have up to `most_directions`.
bool indirect_create(indirect_light *indirect, const ao_settings *settings,
                     const direction_set *most_directions, int workers, tsr_error *error);
void indirect_free(indirect_light *indirect);

static inline int indirect_channel_count(const indirect_light *indirect) {
    return BOUNCE_CHANNELS + (indirect->has_reflections ? REFLECTION_BINS * BIN_CHANNELS : 0);
}

// After a gather into the worker's scratch. The channels start at zero.
void indirect_evaluate(indirect_light *indirect, int worker, const gather_request *request, float *channels);

#endif
