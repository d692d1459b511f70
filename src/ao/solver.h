// What the parts of ao/ share of a solver.
#ifndef AO_SOLVER_H
#define AO_SOLVER_H

#include "ao/bunnell.h"
#include "ao/indirect.h"

typedef struct solver_worker {
    _Alignas(ARENA_ALIGNMENT) double tracing_ms;
} solver_worker;

struct ao_solver {
    arena memory;
    uint64_t hash;        // of the geometry and the settings
    ao_settings settings; // resolved
    isa isa;
    const instance_tree *occluders;
    solver_worker *workers;
    direction_set fan;        // traced
    const half_spaces *table; // for gathering discs
    field occlusion;          // disc and bunnell; its channels are the bent normal, if wanted
    bunnell_tree classic;     // bunnell
    indirect_light indirect;  // bounce and reflections, whatever the method
};

#endif
