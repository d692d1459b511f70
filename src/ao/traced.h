// `method: traced`: a fan of rays from each point.
#ifndef AO_TRACED_H
#define AO_TRACED_H

#include "ao/ao.h"
#include "ao/directions.h"
#include "ao/trees.h"

// Fills in `open` and `bent_normal`. `reach` is FLT_MAX when unlimited.
KERNEL_DECLARE(void, traced_look_up, const instance_tree *occluders, const direction_set *fan, float reach,
               const ao_query *query, ao_answer *answer);

#endif
