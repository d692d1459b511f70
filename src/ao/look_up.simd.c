#include "ao/field.simd.h"
#include "ao/solver.h"
#include "ao/traced.h"

// Receivers hold what occluders take from the mean direction, so that the normal's own detail is kept.
static void look_up_receivers(ao_solver *solver, int worker, const ao_query *query, ao_answer *answer) {
    wide_float bend[3];
    wide_store(answer->open, KERNEL(field_sample)(&solver->occlusion, worker, query, bend));
    if (solver->scope.settings.bent_normals) {
        const wide_vec3 bent =
            wide3_add_scaled((wide_vec3){bend[0], bend[1], bend[2]}, wide3_load(query->normal),
                             wide_splat(OPEN_MEAN_COSINE + 0.01F));
        wide3_store(answer->bent_normal, wide3_normalize(bent));
    }
}

void KERNEL(ao_look_up)(ao_solver *solver, int worker, const ao_query *query, ao_answer *answer) {
    if (solver->scope.settings.method == AO_TRACED) {
        const double start = clock_ms();
        KERNEL(traced_look_up)(solver->scope.occluders, &solver->fan, reach_of(&solver->scope.settings),
                               query, answer);
        solver->workers[worker].tracing_ms += clock_ms() - start;
    } else {
        look_up_receivers(solver, worker, query, answer);
    }
}
