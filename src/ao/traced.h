// `method: traced`: a fan of rays from each point.
#ifndef AO_TRACED_H
#define AO_TRACED_H

#include "ao/ao.h"
#include "ao/directions.h"
#include "ao/occluders.h"

// The open share at one point. `reach` is FLT_MAX when unlimited, and `seed` spins the fan.
KERNEL_DECLARE(float, traced_open, const occluder_tree *occluders, const direction_set *fan, float reach,
               const surface_point *point, uint32_t seed, vec3 *bent_normal);

// Fills in `open` and `bent_normal`.
KERNEL_DECLARE(void, traced_look_up, const occluder_tree *occluders, const direction_set *fan, float reach,
               const ao_query *query, ao_answer *answer);

#endif
