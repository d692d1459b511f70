// A smooth, closed mesh around the particles of a liquid.
#ifndef ANIM_SIMULATION_LIQUID_SURFACE_H
#define ANIM_SIMULATION_LIQUID_SURFACE_H

#include "anim/simulation/solver.h"

// How far particles feel each other, in spacings.
#define LIQUID_REACH 2.0F

// All but `reach` is in reaches.
typedef struct liquid_body {
    const vec3 *places;
    size_t count;
    float reach;
    const collider *solids;
    size_t solid_count;
    size_t wall_count; // the first solids are invisible, so the surface shows where it meets them
} liquid_body;

// The share of a particle's weight that falls within solids; `push` is the way down that share's slope.
float liquid_share_of_solids(const collider *solids, size_t count, vec3 place, vec3 *push);

// As a solver's `draw`.
bool liquid_surface(const tsr_context *context, const liquid_body *body, arena *memory, mesh *shape,
                    tsr_error *error);

#endif
