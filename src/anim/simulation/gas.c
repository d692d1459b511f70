// Smoothed-particle hydrodynamics of an isothermal gas, whose speed of sound is the `expansion`.
#include "anim/simulation/gas.h"

// Takes a push to the slope of a weight whose integral is WEIGHT_INTEGRAL.
#define SLOPE_PER_PUSH (45 / PI_F * WEIGHT_INTEGRAL)

// The share of its difference from its neighbours' velocity that a particle loses each second.
#define VISCOSITY 4.0F

typedef struct pushing {
    const simulation_step *now;
    const neighbourhood *near;
    particle *particles;
    vec3 *mixed;
} pushing;

bool gas_allocate(arena *memory, size_t capacity, gas_forces *gas, tsr_error *error) {
    gas->places = ARENA_NEW(memory, vec3, capacity, error);
    gas->mixed = ARENA_NEW(memory, vec3, capacity, error);
    return gas->places && gas->mixed && neighbours_allocate(memory, capacity, &gas->near, error);
}

// Sound may cross a quarter of the reach in a step.
double gas_steps_per_second(const particle_settings *emitter) {
    return 4 * (double)emitter->expansion / (double)emitter->reach;
}

// Particles lie in the order of their birth. Reaching them from that of the cells misses the cache, so it has
// a loop of its own, in which the misses overlap.
static void fetch_velocities(void *job, size_t first, size_t end) {
    const pushing *work = job;
    for (size_t i = first; i < end; i++) {
        work->near->velocities[i] = work->particles[work->near->source[i]].velocity;
    }
}

static void find_pressure(void *job, size_t index, const neighbour_sum *sum) {
    const pushing *work = job;
    neighbour_press(work->near, index, 1 / sum->weight);
}

static void mix_velocity(void *job, size_t index, const neighbour_sum *sum) {
    const pushing *work = job;
    work->mixed[index] = vec3_lerp(work->near->velocities[index], sum->vector, VISCOSITY * work->now->step);
}

static void accelerate(void *job, size_t index, const neighbour_sum *sum) {
    const pushing *work = job;
    const particle_settings *emitter = &work->now->settings->particles;
    const float strength = SLOPE_PER_PUSH * emitter->expansion * emitter->expansion / emitter->reach;
    particle *one = &work->particles[work->near->source[index]];
    one->velocity = vec3_add_scaled(work->mixed[index], sum->vector, strength * work->now->step);
}

bool gas_push_apart(const simulation_step *now, gas_forces *gas, particle *particles, size_t count,
                    tsr_error *error) {
    for (size_t i = 0; i < count; i++) {
        gas->places[i] = vec3_scale(particles[i].place, 1 / now->settings->particles.reach);
    }
    if (!neighbours_find(now->context, gas->places, count, &gas->near, error)) {
        return false;
    }
    pushing work = {now, &gas->near, particles, gas->mixed};
    pool_run_ranges(now->context->workers, count, NEIGHBOUR_GRAIN, fetch_velocities, &work);
    neighbours_sum(now->context, &gas->near, SUM_CROWDING, find_pressure, &work);
    neighbours_sum(now->context, &gas->near, SUM_VELOCITIES, mix_velocity, &work);
    neighbours_sum(now->context, &gas->near, SUM_PRESSURES, accelerate, &work);
    return true;
}
