// The forces within a gas: a pressure in proportion to its density, so that it always spreads, and some
// viscosity, so that it moves as one.
#ifndef ANIM_SIMULATION_GAS_H
#define ANIM_SIMULATION_GAS_H

#include "anim/simulation/neighbours.h"
#include "anim/simulation/solver.h"

typedef struct particle {
    vec3 place, previous, velocity;
    float life;
    double birth;
    uint64_t number;
} particle;

typedef struct gas_forces {
    neighbourhood near;
    vec3 *places; // in reaches
    vec3 *mixed;  // the velocities after viscosity, in the order of `near`
} gas_forces;

bool gas_allocate(arena *memory, size_t capacity, gas_forces *gas, tsr_error *error);

double gas_steps_per_second(const particle_settings *emitter);

// Changes the particles' velocities by one step's worth.
bool gas_push_apart(const simulation_step *now, gas_forces *gas, particle *particles, size_t count,
                    tsr_error *error);

#endif
