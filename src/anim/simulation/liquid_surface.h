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
    const collider *walls; // planes against which the surface lies flat
    size_t wall_count;
} liquid_body;

// As a solver's `draw`.
bool liquid_surface(const tsr_context *context, const liquid_body *body, arena *memory, mesh *shape,
                    tsr_error *error);

#endif
