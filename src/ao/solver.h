// What the parts of ao/ share of a solver.
#ifndef AO_SOLVER_H
#define AO_SOLVER_H

#include "ao/ao.h"
#include "ao/bunnell.h"
#include "ao/gatherer.h"

typedef struct solver_worker {
    _Alignas(ARENA_ALIGNMENT) double tracing_ms;
} solver_worker;

struct ao_solver {
    uint64_t hash; // of the geometry and the settings
    gatherer scope;
    solver_worker *workers;
    direction_set fan;    // traced
    field occlusion;      // disc and bunnell; its channels are the bent normal, if wanted
    bunnell_tree classic; // bunnell
};

#endif
