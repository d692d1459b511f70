// Light off the occluders (after Christensen, Point-based approximate color bleeding, 2008). A receiver finds
// the nearest disc or triangle in each direction, and averages their radiance: over the hemisphere for the
// bounce, and into a few fixed directions for reflections.
#ifndef INDIRECT_BOUNCE_H
#define INDIRECT_BOUNCE_H

#include "ao/ao.h"

typedef struct bounce_field bounce_field;

static inline bool bounce_is_wanted(const ao_settings *settings) {
    return settings->method != AO_NONE && (settings->bounce || settings->reflections);
}

// These are as ao_prepare and ao_finish. The cache keeps the field while materials and lights stay the same
// too.
bounce_field *bounce_prepare(tsr_context *context, const world *posed, ao_settings settings,
                             tsr_error *error);
bool bounce_finish(tsr_context *context, bounce_field *indirect, ao_cost *cost, tsr_error *error);

#endif
