// Gathering at a field's receivers, for occlusion and for bounce light alike.
#ifndef AO_GATHERER_H
#define AO_GATHERER_H

#include "ao/field.h"
#include "ao/gather.h"

typedef struct gatherer {
    const occluder_tree *occluders;
    const half_spaces *table; // NULL unless discs are gathered
    ao_settings settings;     // resolved
    vec2 spin;
    isa isa;
} gatherer;

// What it points to lasts as long as the world.
bool gatherer_prepare(tsr_context *context, const world *posed, ao_settings settings, bool with_discs,
                      gatherer *scope, tsr_error *error);

gather_request gatherer_request(const gatherer *scope, const receiver_task *task);

// The bend, if wanted, is the receiver's channels.
void receiver_keep(receiver *result, gather_result seen, bool with_bend);

#endif
