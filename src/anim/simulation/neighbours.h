// For each particle, those within reach of it, found through a grid in time that grows with their number; and
// the sums over them that fluids are made of.
//
// Lengths here are in reaches. At a distance r, a neighbour weighs (1 - r^2)^3 and pushes with (1 - r)^2.
#ifndef ANIM_SIMULATION_NEIGHBOURS_H
#define ANIM_SIMULATION_NEIGHBOURS_H

#include "base/context.h"
#include "base/vector.h"

enum {
    MAX_NEIGHBOURS = 64, // a particle with more gets an even sample of them
    NEIGHBOUR_BLOCK = MAX_LANES,
    NEIGHBOUR_GRAIN = 16 * NEIGHBOUR_BLOCK, // particles in a task
};

// The sum of weights inside a fluid that has one particle to a cubic reach.
#define WEIGHT_INTEGRAL (64 * PI_F / 315)

// Particles are numbered in the order of their cells.
typedef struct neighbourhood {
    size_t count;
    uint32_t *source; // each one's place in the array that it came from
    vec3 *places;     // the one past the last is far from all
    // The caller fills these before the sums that need them.
    vec4 *pressed; // a place, and in w the pressure
    vec3 *velocities;

    // For each block, MAX_NEIGHBOURS rows that hold one neighbour of each of its particles, or the far point.
    int32_t *lists;
    uint8_t *rows; // how many of them each block uses
} neighbourhood;

// What is summed over a particle's neighbours, of which it is one itself.
typedef enum sum_kind {
    SUM_CROWDING,   // the pushes, their squares, and the weights
    SUM_PRESSURES,  // the pushes, each times the two particles' pressures together
    SUM_VELOCITIES, // the weighted mean of the velocities
} sum_kind;

typedef struct neighbour_sum {
    vec3 vector;
    float square, weight;
} neighbour_sum;

typedef void neighbour_visit(void *job, size_t particle, const neighbour_sum *sum);

static inline void neighbour_press(const neighbourhood *near, size_t particle, float pressure) {
    const vec3 place = near->places[particle];
    near->pressed[particle] = (vec4){place.x, place.y, place.z, pressure};
}

bool neighbours_allocate(arena *memory, size_t capacity, neighbourhood *near, tsr_error *error);

// `places` are in reaches.
bool neighbours_find(const tsr_context *context, const vec3 *places, size_t count, neighbourhood *near,
                     tsr_error *error);

// Visits every particle with its sum, in parallel. A visit must not write what this kind of sum reads.
void neighbours_sum(const tsr_context *context, const neighbourhood *near, sum_kind kind,
                    neighbour_visit *visit, void *job);

// The rest is shared with the kernels.

typedef struct summing {
    const neighbourhood *near;
    sum_kind kind;
    neighbour_visit *visit;
    void *job;
} summing;

// The grid winds through a table like a thread on a spool: the next cell along X is the next entry, and those
// along Z and Y are `strides` further on. So it needs no bounds, and a particle that flies far costs nothing.
typedef struct neighbour_grid {
    neighbourhood *near;
    uint32_t size; // a power of two
    uint32_t strides[2];
    const uint32_t *keys;   // each source particle's entry
    const uint32_t *starts; // each entry's first particle
    float *coordinates[3];
} neighbour_grid;

// Pool range tasks, whose jobs are a summing and a neighbour_grid.
KERNEL_DECLARE(void, sum_neighbours, void *job, size_t first, size_t end);
KERNEL_DECLARE(void, list_neighbours, void *job, size_t first, size_t end);

#endif
