#include "ao/field.simd.h"
#include "ao/solver.h"
#include "ao/traced.h"

// Receivers hold what occluders take from the mean direction, so that the normal's own detail is kept.
static void look_up_receivers(ao_solver *solver, int worker, const ao_query *query, ao_answer *answer) {
    wide_float bend[3];
    wide_store(answer->open, KERNEL(field_sample)(&solver->occlusion, worker, query, bend));
    if (solver->settings.bent_normals) {
        const wide_vec3 bent =
            wide3_add_scaled((wide_vec3){bend[0], bend[1], bend[2]}, wide3_load(query->normal),
                             wide_splat(OPEN_MEAN_COSINE + 0.01F));
        wide3_store(answer->bent_normal, wide3_normalize(bent));
    }
}

// The lobe is a bump around the mirror direction that ends at a cosine of 1 - width. Bins are about 30
// degrees apart, which limits how narrow it can be.
static void reflect(const indirect_light *indirect, const wide_float *bins, const ao_query *query,
                    ao_answer *answer) {
    const wide_vec3 mirror = wide3_load(query->mirror);
    const wide_float alpha = wide_load(query->roughness) * wide_load(query->roughness);
    const wide_float per_width = 1.0F / wide_clamp(alpha * 2.0F, 0.25F, 1.5F);
    wide_float sums[BIN_CHANNELS] = {0};
    for (int bin = 0; bin < REFLECTION_BINS; bin++) {
        const wide_float cosine = wide3_dot(mirror, wide3_splat(indirect->bin_axes[bin]));
        const wide_float nearness = wide_at_least(1.0F - (1.0F - cosine) * per_width, 0);
        for (int i = 0; i < BIN_CHANNELS; i++) {
            sums[i] += nearness * nearness * bins[bin * BIN_CHANNELS + i];
        }
    }
    // A lobe that is wholly under the horizon has seen nothing, and is left open.
    const wide_float total = sums[BIN_TOTAL] + 0x1p-20F;
    wide3_store(answer->reflection,
                wide3_scale((wide_vec3){sums[BIN_RED], sums[BIN_GREEN], sums[BIN_BLUE]}, 1.0F / total));
    wide_store(answer->reflection_open, (sums[BIN_OPEN] + 0x1p-20F) / total);
}

static void look_up_indirect(indirect_light *indirect, int worker, const ao_query *query, ao_answer *answer) {
    wide_float channels[FIELD_MAX_CHANNELS];
    KERNEL(field_sample)(&indirect->receivers, worker, query, channels);
    wide3_store(answer->bounce, (wide_vec3){channels[0], channels[1], channels[2]});
    if (indirect->has_reflections) {
        reflect(indirect, channels + BOUNCE_CHANNELS, query, answer);
    }
}

void KERNEL(ao_look_up)(ao_solver *solver, int worker, const ao_query *query, ao_answer *answer) {
    if (solver->settings.method == AO_TRACED) {
        const double start = clock_ms();
        KERNEL(traced_look_up)(solver->occluders, &solver->fan, reach_of(&solver->settings), query, answer);
        solver->workers[worker].tracing_ms += clock_ms() - start;
    } else {
        look_up_receivers(solver, worker, query, answer);
    }
    if (solver->indirect.lighting.radiance) {
        look_up_indirect(&solver->indirect, worker, query, answer);
    }
}
