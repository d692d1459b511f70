#include "ao/ao.h"

#include "ao/content_hash.h"
#include "ao/field_cache.h"
#include "ao/presets.h"
#include "ao/solver.h"
#include "base/hash.h"

#define SHELF_KEY "ao solver"

// A moving camera adds receivers with every frame; past this, a solver starts afresh.
#define MAX_KEPT_BYTES ((uint64_t)1 << 28)

#define MAX_ROUGH_ANGLE 0.6F  // of `disc_angle`, which is doubled for a receiver that stands for one pixel
#define INDIRECT_SPACING 2.0F // indirect light is softer than occlusion, and dearer

// With one spin for all receivers, their errors vary smoothly over a surface and from frame to frame.
enum { SHARED_SPIN = 7 };

static void destroy_solver(void *value) {
    ao_solver *solver = value;
    indirect_free(&solver->indirect);
    field_free(&solver->occlusion);
    arena_free(&solver->memory);
    free(solver);
}

static gather_request request_for(const ao_solver *solver, const receiver_task *task) {
    const float angle = solver->settings.accuracy.disc_angle;
    return (gather_request){
        .occluders = solver->occluders,
        .table = solver->table,
        .disc_angle = task->is_rough ? min_float(2 * angle, MAX_ROUGH_ANGLE) : angle,
        .reach = reach_of(&solver->settings),
        .frame = frame_around(&task->point, SHARED_SPIN),
        .face_normal = task->point.face_normal,
        .seed = (uint32_t)(task->seed >> 32),
    };
}

static void keep_result(gather_result seen, bool with_bend, receiver *result) {
    result->open = seen.open;
    result->clearance = seen.clearance;
    result->gradient = seen.gradient;
    if (with_bend) {
        memcpy(result->channels, &seen.bend, sizeof seen.bend);
    }
}

static void evaluate_disc(void *user, const receiver_task *task, receiver *result) {
    const ao_solver *solver = user;
    const gather_request request = request_for(solver, task);
    keep_result(KERNEL_FOR(solver->isa, gather_occlusion)(&request), solver->settings.bent_normals, result);
}

static void evaluate_bunnell(void *user, const receiver_task *task, receiver *result) {
    const ao_solver *solver = user;
    keep_result(KERNEL_FOR(solver->isa, bunnell_sum)(&solver->classic, &task->point),
                solver->settings.bent_normals, result);
}

static void evaluate_indirect(void *user, const receiver_task *task, receiver *result) {
    ao_solver *solver = user;
    gather_request request = request_for(solver, task);
    request.nearest = &solver->indirect.scratch[task->worker];
    keep_result(KERNEL_FOR(solver->isa, gather_occlusion)(&request), false, result);
    indirect_evaluate(&solver->indirect, task->worker, &request, result->channels);
}

static bool gathers_discs(const ao_settings *settings) {
    return settings->method == AO_DISC || settings->bounce || settings->reflections;
}

static bool set_up_method(tsr_context *context, ao_solver *solver, tsr_error *error) {
    const ao_settings *settings = &solver->settings;
    if (gathers_discs(settings)) {
        solver->table = half_spaces_prepare(context, settings->accuracy.directions, error);
        if (!solver->table) {
            return false;
        }
    }
    if (settings->method == AO_TRACED) {
        return direction_set_create(&solver->fan, &solver->memory, settings->accuracy.rays, false, error);
    }
    const bool classic = settings->method == AO_BUNNELL;
    const field_method method = {.evaluate = classic ? evaluate_bunnell : evaluate_disc,
                                 .user = solver,
                                 .channel_count = settings->bent_normals ? 3 : 0,
                                 .spacing = settings->accuracy.spacing,
                                 .spread = settings->accuracy.spread};
    if ((classic &&
         !bunnell_build(context, &solver->memory, solver->occluders, settings, &solver->classic, error)) ||
        !field_create(context, &solver->occlusion, solver->occluders, method, error)) {
        return false;
    }
    field_load(context, &solver->occlusion, solver->hash);
    return true;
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

static uint64_t receiver_bytes(const ao_solver *solver) {
    return solver->occlusion.known.bytes + solver->indirect.receivers.known.bytes +
           solver->indirect.patches.bytes;
}

static bool ran_out_of_memory(const ao_solver *solver) {
    return solver->occlusion.known.out_of_memory || solver->indirect.receivers.known.out_of_memory;
}

ao_solver *ao_prepare(tsr_context *context, const tsr_scene *scene, tsr_error *error) {
    ao_settings settings = ao_resolve_settings(scene->ao);
    settings.direct = 0; // the shader's business
    const instance_tree *occluders = occluder_tree_prepare(context, scene, gathers_discs(&settings), error);
    if (!occluders) {
        return NULL;
    }
    const uint64_t hash = hash_pair(occluders->geometry_hash, ao_settings_hash(settings));
    ao_solver *solver = shelf_find(&context->kept, SHELF_KEY);
    if (!solver || solver->hash != hash || ran_out_of_memory(solver) ||
        receiver_bytes(solver) > MAX_KEPT_BYTES) {
        shelf_remove(&context->kept, SHELF_KEY);
        return create_solver(context, occluders, settings, hash, error);
    }
    solver->occluders = solver->occlusion.scene_tree = solver->indirect.receivers.scene_tree = occluders;
    return solver;
}

unsigned ao_outputs(const ao_solver *solver) {
    return (solver->settings.bent_normals ? AO_OUTPUT_BENT_NORMAL : 0) |
           (solver->settings.bounce ? AO_OUTPUT_BOUNCE : 0) |
           (solver->settings.reflections ? AO_OUTPUT_REFLECTION : 0);
}

static bool create_indirect(const tsr_context *context, ao_solver *solver, uint64_t hash, tsr_error *error) {
    indirect_light *indirect = &solver->indirect;
    const int workers = pool_threads(context->workers);
    if (!indirect_create(indirect, &solver->settings, &solver->table->directions, workers, error)) {
        return false;
    }
    const field_method method = {.evaluate = evaluate_indirect,
                                 .user = solver,
                                 .channel_count = indirect_channel_count(indirect),
                                 .spacing = solver->settings.accuracy.spacing * INDIRECT_SPACING,
                                 .spread = solver->settings.accuracy.spread};
    if (!field_create(context, &indirect->receivers, solver->occluders, method, error)) {
        return false;
    }
    indirect->hash = hash;
    field_load(context, &indirect->receivers, hash);
    return true;
}

bool ao_set_lighting(tsr_context *context, ao_solver *solver, const ao_lighting *lighting, tsr_error *error) {
    uint64_t materials;
    if (!hash_scene_materials(context, solver->occluders->scene, &materials, error)) {
        return false;
    }
    const uint64_t hash = hash_pair(hash_pair(solver->hash, materials), lighting->hash);
    if (solver->indirect.hash != hash) {
        indirect_free(&solver->indirect);
        if (!create_indirect(context, solver, hash, error)) {
            return false;
        }
    }
    solver->indirect.lighting = *lighting;
    return true;
}

bool ao_finish(tsr_context *context, ao_solver *solver, ao_cost *cost, tsr_error *error) {
    const bvh *classic = &solver->classic.discs;
    cost->bytes = trees_bytes(context) + receiver_bytes(solver) +
                  (solver->table ? half_spaces_bytes(solver->table) : 0) +
                  classic->node_count * (sizeof(bvh_node) + sizeof(merged_discs));
    cost->on_demand_ms =
        field_take_time_ms(&solver->occlusion) + field_take_time_ms(&solver->indirect.receivers);
    for (int worker = 0; worker < pool_threads(context->workers); worker++) {
        cost->on_demand_ms += solver->workers[worker].tracing_ms;
        solver->workers[worker].tracing_ms = 0;
    }
    if (ran_out_of_memory(solver)) {
        return FAIL(error, "%s: out of memory for ambient occlusion", solver->occluders->scene->path);
    }
    return field_save(context, &solver->occlusion, solver->hash, error) &&
           field_save(context, &solver->indirect.receivers, solver->indirect.hash, error);
}

void ao_forget(tsr_context *context) {
    shelf_remove(&context->kept, SHELF_KEY);
    half_spaces_forget(context);
    trees_forget(context);
}
