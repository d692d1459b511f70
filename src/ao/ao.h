// Ambient occlusion as a frame uses it: prepare, look up from any thread, finish.
#ifndef AO_AO_H
#define AO_AO_H

#include "ao/query.h"

typedef struct ao_solver ao_solver;

typedef struct ao_answer {
    float open[MAX_LANES];           // the cosine-weighted share of the hemisphere
    float bent_normal[3][MAX_LANES]; // unit: the mean open direction; only if the settings ask for it
} ao_answer;

// For settings whose method is not AO_NONE. The solver lasts as long as the world, and the cache keeps what
// it computes for later worlds with the same geometry.
ao_solver *ao_prepare(tsr_context *context, const world *posed, ao_settings settings, tsr_error *error);

// Computes whatever receivers the points need and are not yet known. A lane's answer depends on that lane and
// the world alone.
KERNEL_DECLARE(void, ao_look_up, ao_solver *solver, int worker, const ao_query *query, ao_answer *answer);

typedef struct ao_cost {
    double on_demand_ms; // spent computing within look-ups, summed over the workers
    uint64_t bytes;
} ao_cost;

// After a frame's look-ups, whose cost it adds. Fails if one of them ran out of memory, and stores new
// results in the cache folder.
bool ao_finish(tsr_context *context, ao_solver *solver, ao_cost *cost, tsr_error *error);

#endif
