// A field's receivers and cells in the cache folder. Their values depend on the scene alone, so a run that
// starts with some of them makes the same pixels as one that starts with none.
#ifndef AO_FIELD_CACHE_H
#define AO_FIELD_CACHE_H

#include "ao/ao.h"
#include "ao/field.h"

// For a new field. `hash` covers all that its values depend on.
void field_load(const tsr_context *context, field *receivers, uint64_t hash);

// After a frame's look-ups, whose cost it adds. Fails if one of them ran out of memory. Writes the field if
// it has grown; a folder that cannot be written to gives a warning.
bool field_finish(const tsr_context *context, field *receivers, uint64_t hash, ao_cost *cost,
                  tsr_error *error);

#endif
