#include "ao/ao.h"

#include "ao/gather.h"
#include "ao/presets.h"
#include "ao/solver.h"
#include "base/hash.h"

#define SHELF_KEY "ao solver"

// A moving camera adds receivers with every frame; past this, a solver starts afresh.
#define MAX_KEPT_BYTES ((uint64_t)1 << 30)

static void destroy_solver(void *value) {
    ao_solver *solver = value;
    field_free(&solver->occlusion);
    arena_free(&solver->memory);
    free(solver);
}

static void evaluate_discs(void *user, int worker, const surface_point *point, uint64_t seed,
                           receiver_effort effort, receiver *result) {
    (void)worker;
    const ao_solver *solver = user;
    const gather_request request = {
        .occluders = solver->occluders,
        .directions = &solver->directions[effort],
        .disc_angle = solver->settings.accuracy.disc_angle,
        .reach = solver->reach,
        .frame = frame_around(point, seed),
        .face_normal = point->face_normal,
        .seed = (uint32_t)(seed >> 32),
    };
    const gather_result seen = KERNEL_FOR(solver->isa, gather_occlusion)(&request);
    result->open = seen.open;
    result->clearance = seen.clearance;
    result->gradient = seen.gradient;
    if (solver->settings.bent_normals) {
        memcpy(result->channels, &seen.bend, sizeof seen.bend);
    }
}

static bool create_directions(ao_solver *solver, tsr_error *error) {
    const int count = solver->settings.accuracy.directions;
    const int counts[EFFORT_COUNT] = {
        [EFFORT_PIXEL] = count / 2, [EFFORT_CELL] = count, [EFFORT_WIDE_CELL] = 4 * count};
    for (int effort = 0; effort < EFFORT_COUNT; effort++) {
        if (!direction_set_create(&solver->directions[effort], &solver->memory, counts[effort], true,
                                  error)) {
            return false;
        }
    }
    return true;
}

static bool set_up_method(tsr_context *context, ao_solver *solver, tsr_error *error) {
    const ao_accuracy *accuracy = &solver->settings.accuracy;
    if (solver->settings.method == AO_TRACED) {
        return direction_set_create(&solver->fan, &solver->memory, accuracy->rays, false, error);
    }
    const field_method method = {
        evaluate_discs,    solver,          solver->settings.bent_normals ? 3 : 0, true,
        accuracy->spacing, accuracy->spread};
    return create_directions(solver, error) &&
           field_create(&solver->occlusion, solver->occluders, method, pool_threads(context->workers), error);
}

static ao_solver *create_solver(tsr_context *context, const instance_tree *occluders, ao_settings settings,
                                uint64_t hash, tsr_error *error) {
    ao_solver *solver = calloc(1, sizeof *solver);
    if (!solver) {
        error_set(error, "out of memory");
        return NULL;
    }
    solver->hash = hash;
    solver->settings = settings;
    solver->reach = settings.distance > 0 ? settings.distance : FLT_MAX;
    solver->isa = context->isa;
    solver->occluders = occluders;
    solver->workers =
        ARENA_NEW(&solver->memory, solver_worker, (size_t)pool_threads(context->workers), error);
    if (!solver->workers || !set_up_method(context, solver, error)) {
        destroy_solver(solver);
        return NULL;
    }
    return shelf_put(&context->kept, SHELF_KEY, solver, destroy_solver, error) ? solver : NULL;
}

ao_solver *ao_prepare(tsr_context *context, const tsr_scene *scene, tsr_error *error) {
    ao_settings settings = ao_resolve_settings(scene->ao);
    settings.direct = 0; // the shader's business
    const instance_tree *occluders =
        occluder_tree_prepare(context, scene, settings.method != AO_TRACED, error);
    if (!occluders) {
        return NULL;
    }
    const uint64_t hash = hash_pair(occluders->geometry_hash, ao_settings_hash(settings));
    ao_solver *solver = shelf_find(&context->kept, SHELF_KEY);
    if (!solver || solver->hash != hash || solver->occlusion.known.out_of_memory ||
        solver->occlusion.known.bytes > MAX_KEPT_BYTES) {
        shelf_remove(&context->kept, SHELF_KEY);
        return create_solver(context, occluders, settings, hash, error);
    }
    solver->occluders = solver->occlusion.scene_tree = occluders;
    return solver;
}

unsigned ao_outputs(const ao_solver *solver) {
    return solver->settings.bent_normals ? AO_OUTPUT_BENT_NORMAL : 0;
}

bool ao_set_lighting(tsr_context *context, ao_solver *solver, const ao_lighting *lighting, tsr_error *error) {
    (void)context, (void)solver, (void)lighting;
    return FAIL(error, "AO has no output that needs lighting");
}

bool ao_finish(tsr_context *context, ao_solver *solver, ao_cost *cost, tsr_error *error) {
    *cost = (ao_cost){field_take_time_ms(&solver->occlusion),
                      trees_bytes(context) + solver->occlusion.known.bytes};
    for (int worker = 0; worker < pool_threads(context->workers); worker++) {
        cost->on_demand_ms += solver->workers[worker].tracing_ms;
        solver->workers[worker].tracing_ms = 0;
    }
    return !solver->occlusion.known.out_of_memory || FAIL(error, "out of memory for ambient occlusion");
}

void ao_forget(tsr_context *context) {
    shelf_remove(&context->kept, SHELF_KEY);
    trees_forget(context);
}
