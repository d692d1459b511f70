#include "ao/ao.h"

#include "ao/field_cache.h"
#include "ao/solver.h"
#include "base/hash.h"

static void evaluate_disc(void *user, const receiver_task *task, receiver *result) {
    const gatherer *scope = &((const ao_solver *)user)->scope;
    const gather_request request = gatherer_request(scope, task);
    receiver_keep(result, KERNEL_FOR(scope->isa, gather_occlusion)(&request), scope->settings.bent_normals);
}

static void evaluate_bunnell(void *user, const receiver_task *task, receiver *result) {
    const ao_solver *solver = user;
    receiver_keep(result, KERNEL_FOR(solver->scope.isa, bunnell_sum)(&solver->classic, &task->point),
                  solver->scope.settings.bent_normals);
}

static bool set_up_method(const tsr_context *context, arena *memory, ao_solver *solver, tsr_error *error) {
    const ao_settings *settings = &solver->scope.settings;
    const occluder_tree *occluders = solver->scope.occluders;
    if (settings->method == AO_TRACED) {
        return direction_set_create(&solver->fan, memory, settings->accuracy.rays, false, error);
    }
    const bool classic = settings->method == AO_BUNNELL;
    const field_method method = {.evaluate = classic ? evaluate_bunnell : evaluate_disc,
                                 .user = solver,
                                 .channel_count = settings->bent_normals ? 3 : 0,
                                 .spacing = settings->accuracy.spacing,
                                 .spread = settings->accuracy.spread};
    if ((classic && !bunnell_build(context, memory, occluders, settings, &solver->classic, error)) ||
        !field_create(context, memory, &solver->occlusion, occluders, method, error)) {
        return false;
    }
    field_load(context, &solver->occlusion, solver->hash);
    return true;
}

static ao_solver *create_solver(const tsr_context *context, arena *memory, const gatherer *scope,
                                uint64_t hash, tsr_error *error) {
    ao_solver *solver = ARENA_NEW(memory, ao_solver, 1, error);
    if (!solver) {
        return NULL;
    }
    solver->hash = hash;
    solver->scope = *scope;
    solver->workers = ARENA_NEW(memory, solver_worker, (size_t)pool_threads(context->workers), error);
    return solver->workers && set_up_method(context, memory, solver, error) ? solver : NULL;
}

ao_solver *ao_prepare(tsr_context *context, const world *posed, ao_settings settings, tsr_error *error) {
    settings.bounce = settings.reflections = false; // indirect/ sees to these
    gatherer scope;
    if (!gatherer_prepare(context, posed, settings, settings.method == AO_DISC, &scope, error)) {
        return NULL;
    }
    // The spacing only chooses among receivers, so pictures of every size share them.
    ao_settings shared = scope.settings;
    shared.accuracy.spacing = 0;
    const cache_key key = {"ao", hash_pair(scope.occluders->bvh->fingerprint, ao_settings_hash(shared))};
    const ao_solver *earlier = cache_peek(&context->cache, key);
    if (earlier && field_is_spent(&earlier->occlusion)) {
        cache_remove(&context->cache, key);
    }
    cache_entry *entry = world_cache_open(context, posed, key, error);
    if (entry && !entry->value) {
        entry->value = create_solver(context, &entry->memory, &scope, key.hash, error);
    }
    ao_solver *solver = entry ? entry->value : NULL;
    if (solver) {
        solver->scope = scope;
        solver->occlusion.occluders = scope.occluders;
        solver->occlusion.method.spacing = scope.settings.accuracy.spacing;
    }
    return solver;
}

bool ao_finish(tsr_context *context, ao_solver *solver, ao_cost *cost, tsr_error *error) {
    const gatherer *scope = &solver->scope;
    cost->bytes += scope->occluders->bytes + (scope->table ? half_spaces_bytes(scope->table) : 0) +
                   solver->classic.discs.node_count * (sizeof(bvh_node) + sizeof(merged_discs));
    for (int worker = 0; worker < pool_threads(context->workers); worker++) {
        cost->on_demand_ms += solver->workers[worker].tracing_ms;
        solver->workers[worker].tracing_ms = 0;
    }
    return field_finish(context, &solver->occlusion, solver->hash, cost, error);
}
