#include "ao/field.simd.h"
#include "ao/solver.h"
#include "ao/traced.h"

static void store_lanes(float rows[3][MAX_LANES], wide_vec3 v) {
    wide_store(rows[0], v.x);
    wide_store(rows[1], v.y);
    wide_store(rows[2], v.z);
}

// Receivers hold what occluders take from the mean direction, so that the normal's own detail is kept.
static void look_up_receivers(ao_solver *solver, int worker, const ao_query *query, ao_answer *answer) {
    wide_float bend[3];
    wide_store(answer->open, KERNEL(field_sample)(&solver->occlusion, worker, query, bend));
    if (solver->settings.bent_normals) {
        const wide_vec3 bent =
            wide3_add_scaled((wide_vec3){bend[0], bend[1], bend[2]}, load_lanes(query->normal),
                             wide_splat(OPEN_MEAN_COSINE + 0.01F));
        store_lanes(answer->bent_normal, wide3_normalize(bent));
    }
}

void KERNEL(ao_look_up)(ao_solver *solver, int worker, const ao_query *query, ao_answer *answer) {
    if (solver->settings.method == AO_TRACED) {
        const double start = clock_ms();
        KERNEL(traced_look_up)(solver->occluders, &solver->fan, solver->reach, query, answer);
        solver->workers[worker].tracing_ms += clock_ms() - start;
    } else {
        look_up_receivers(solver, worker, query, answer);
    }
}
