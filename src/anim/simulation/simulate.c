#include "anim/simulation/simulate.h"

#include "anim/motion.h"
#include "anim/simulation/solver.h"
#include "base/hash.h"
#include "mesh/cluster.h"
#include "scene/animation.h"

// Counts of steps a second are multiples of this, so that at 24, 30 or 60 frames a second each frame ends a
// step.
enum { STEP_MULTIPLE = 120 };

// Any step costs about as much as this many points.
enum { POINTS_OF_OVERHEAD = 500 };

// Of a step: a time that is this little past its end is taken for its end.
#define TIME_ROUNDING 1e-6

// Squares of coordinates must stay finite.
#define FARTHEST 1e15F

static const solver *const solvers[] = {
    [SIMULATION_PARTICLES] = &particle_solver, [SIMULATION_GAS] = &gas_solver,
    [SIMULATION_LIQUID] = &liquid_solver,      [SIMULATION_CLOTH] = &cloth_solver,
    [SIMULATION_HAIR] = &hair_solver,          [SIMULATION_RAGDOLL] = &ragdoll_solver};

// One simulation, at some step.
typedef struct run {
    uint32_t instance;
    const solver *method;
    simulation_needs needs;
    double steps_per_second;
    simulation_step now;
    collider colliders[SIMULATION_MAX_COLLIDERS];
} run;

// How far a simulation has been run.
typedef struct checkpoint {
    void *state;
    uint64_t step;
} checkpoint;

box simulation_outline(const simulation *settings, const physics_settings *shared) {
    return solvers[settings->kind]->outline(settings, shared);
}

static affine in_space(const simulation_step *now, affine transform) {
    transform.origin = vec3_subtract(transform.origin, now->origin);
    return transform;
}

static affine world_from_object(const run *current) {
    const simulation_step *now = &current->now;
    return now->player
               ? motion_transform(now->scene, now->player->motion, now->time)
               : instance_transform_at(now->scene, &now->scene->instances[current->instance], now->time);
}

// Steps follow each other, but for the first.
static void move_to_step(run *current, uint64_t number, bool is_first) {
    const tsr_scene *scene = current->now.scene;
    simulation_step *now = &current->now;
    now->number = number;
    now->time = (double)number / current->steps_per_second;
    const affine placed = in_space(now, world_from_object(current));
    now->earlier_from_object = is_first ? placed : now->space_from_object;
    now->space_from_object = placed;
    for (size_t i = 0; i < now->collider_count; i++) {
        const instance *source = &scene->instances[scene->physics->colliders[i]];
        if (!is_first && !source->motion.link) {
            continue;
        }
        collider solid = collider_fit(source->collider, source->mesh->bounds,
                                      in_space(now, instance_transform_at(scene, source, now->time)));
        solid.earlier = is_first ? solid.frame : current->colliders[i].frame;
        current->colliders[i] = solid;
    }
}

static bool choose_steps(run *current, tsr_error *error) {
    const char *noun = current->method->noun;
    const double needed = current->needs.steps_per_second;
    const int given = current->now.physics->steps_per_second;
    if (!(needed <= SIMULATION_MAX_STEPS_PER_SECOND)) {
        return FAIL(error, "this %s would be unstable: it needs %.0f steps a second, and the limit is %d; %s",
                    noun, ceil(needed), SIMULATION_MAX_STEPS_PER_SECOND, current->method->cure);
    }
    if (given > 0 && given < needed) {
        return FAIL(
            error,
            "this %s would be unstable at %d steps a second; raise 'physics.steps_per_second' to %.0f, or "
            "leave it out",
            noun, given, ceil(needed));
    }
    current->steps_per_second =
        given > 0 ? given : STEP_MULTIPLE * max_int((int)ceil(needed / STEP_MULTIPLE), 1);
    current->now.step = (float)(1 / current->steps_per_second);
    return true;
}

static bool plan_run(const tsr_context *context, const tsr_scene *scene, size_t which, run *current,
                     tsr_error *error) {
    const simulated_copy *copy = &scene->physics->simulated[which];
    const uint32_t carrier = scene->instances[copy->instance].motion.actor;
    current->instance = copy->instance;
    current->method = solvers[copy->settings->kind];
    current->now = (simulation_step){.context = context,
                                     .scene = scene,
                                     .player = carrier ? &scene->animation->actors[carrier - 1] : NULL,
                                     .settings = copy->settings,
                                     .physics = &scene->physics->settings,
                                     .seed = hash_pair((uint64_t)copy->settings->seed, copy->number),
                                     .colliders = current->colliders,
                                     .collider_count = scene->physics->collider_count};
    const affine placed = world_from_object(current);
    current->now.origin = placed.origin;
    current->now.space_from_object = in_space(&current->now, placed);
    current->needs = current->method->needs(&current->now);
    return choose_steps(current, error);
}

static bool check_size(const run *current, double *total, tsr_error *error) {
    const simulation_kind kind = current->now.settings->kind;
    const double points = current->needs.points;
    if ((kind == SIMULATION_GAS || kind == SIMULATION_LIQUID) && points > SIMULATION_MAX_FLUID) {
        return FAIL(error, "this %s has %.0f particles, more than the limit of %d", current->method->noun,
                    points, SIMULATION_MAX_FLUID);
    }
    *total += points;
    return *total <= SIMULATION_MAX_POINTS ||
           FAIL(error, "with this %s the scene simulates %.0f points at once, more than the limit of %d",
                current->method->noun, *total, SIMULATION_MAX_POINTS);
}

bool simulations_check(const tsr_scene *scene, tsr_error *error) {
    double points = 0;
    for (size_t which = 0; which < scene->physics->simulated_count; which++) {
        run current;
        const bool stable = plan_run(NULL, scene, which, &current, error);
        if (!check_size(&current, &points, error) || !stable) {
            return FAIL_WITHIN(error, "%s", current.now.settings->place);
        }
    }
    return true;
}

static uint64_t step_at(const run *current, double time) {
    return time > 0 ? (uint64_t)ceil(time * current->steps_per_second - TIME_ROUNDING) : 0;
}

// The latest step from which a fresh start gives the same frame.
static uint64_t first_step(const run *current, double time) {
    const double memory = current->needs.memory;
    return memory > 0 ? step_at(current, time - memory - 1 / current->steps_per_second) : 0;
}

static double work_to_reach(const run *current, double time) {
    return (double)(step_at(current, time) - first_step(current, time)) *
           (current->needs.points + POINTS_OF_OVERHEAD) * (1 + (double)current->now.collider_count / 16);
}

static bool take_steps(run *current, checkpoint *reached, uint64_t last, tsr_error *error) {
    const tsr_context_options *options = &current->now.context->options;
    const uint64_t first = reached->step;
    bool done = true;
    while (done && reached->step < last) {
        if (options->on_progress) {
            options->on_progress(options->user, "simulating", reached->step - first, last - first);
        }
        move_to_step(current, ++reached->step, false);
        done = context_may_continue(current->now.context, error) &&
               current->method->step(&current->now, reached->state, error);
    }
    if (options->on_progress && last > first) {
        options->on_progress(options->user, "simulating", last - first, last - first);
    }
    return done;
}

static checkpoint *start_at(run *current, arena *memory, uint64_t step, tsr_error *error) {
    move_to_step(current, step, true);
    const checkpoint first = {current->method->start(&current->now, memory, error), step};
    return first.state ? arena_copy(memory, &first, 1, sizeof first, error) : NULL;
}

// Goes on from the cache's checkpoint if it is not past the frame. Returns the state.
static void *run_to_frame(const posing *pose, size_t which, run *current) {
    if (!plan_run(pose->context, pose->scene, which, current, pose->error)) {
        return NULL;
    }
    cache *store = &pose->context->cache;
    const cache_key key = {"simulation", hash_pair(pose->scene->serial, which)};
    const uint64_t first = first_step(current, pose->time);
    const uint64_t last = step_at(current, pose->time);
    const checkpoint *earlier = cache_peek(store, key);
    if (earlier && earlier->step >= first && earlier->step <= last) {
        move_to_step(current, earlier->step, true);
    } else {
        cache_remove(store, key);
    }
    cache_entry *entry = cache_open(store, pose->memory, key, pose->error);
    if (entry && !entry->value) {
        entry->value = start_at(current, &entry->memory, first, pose->error);
        entry->transient = true;
    }
    checkpoint *reached = entry ? entry->value : NULL;
    if (!reached || !take_steps(current, reached, last, pose->error)) {
        cache_remove(store, key);
        return NULL;
    }
    return reached->state;
}

static bool check_place(const posing *pose, const run *current, vec3 place) {
    const vec3 size = vec3_abs(place);
    return size.x + size.y + size.z < FARTHEST ||
           FAIL(pose->error,
                "this %s has become unstable or flown out of range by %g s; lower its forces, or raise "
                "'physics.steps_per_second'",
                current->method->noun, pose->time);
}

static float share_of_step(const run *current, double time) {
    const double before_end = (current->now.time - time) * current->steps_per_second;
    return current->now.number > 0 && before_end > TIME_ROUNDING ? (float)(1 - before_end) : 1;
}

static bool add_mesh(posing *pose, const run *current, const void *state) {
    mesh *shape = ARENA_NEW(pose->memory, mesh, 1, pose->error);
    bool done = shape && current->method->draw(&current->now, state, share_of_step(current, pose->time),
                                               pose->memory, shape, pose->error);
    for (uint32_t i = 0; done && i < shape->vertex_count; i++) {
        done = check_place(pose, current, shape->positions[i]);
    }
    instance placed = pose->posed->instances[current->instance];
    placed.mesh = shape;
    placed.simulation = NULL;
    placed.world_from_object = affine_translation(current->now.origin);
    return done && mesh_cluster(pose->context, pose->memory, shape, pose->error) &&
           ARRAY_PUSH(pose->added, placed, pose->error);
}

static bool add_cloud(posing *pose, const run *current, const void *state, billboard_cloud *clouds) {
    const instance *placed = &pose->posed->instances[current->instance];
    billboard_cloud *cloud = &clouds[pose->posed->cloud_count++];
    *cloud = (billboard_cloud){
        .items = ARENA_NEW(pose->memory, billboard, (size_t)current->needs.points, pose->error),
        .origin = current->now.origin,
        .material = placed->material,
        .object_id = placed->object_id};
    bool done = cloud->items != NULL;
    if (done) {
        current->method->scatter(&current->now, state, share_of_step(current, pose->time), cloud);
    }
    for (size_t i = 0; done && i < cloud->count; i++) {
        done = check_place(pose, current, cloud->items[i].place);
    }
    return done;
}

static bool check_time(const posing *pose) {
    const tsr_scene *scene = pose->scene;
    if (!(pose->time <= SIMULATION_MAX_SECONDS)) {
        return FAIL(pose->error, "%s: a time of %g s is past the limit of %d s for a scene with simulations",
                    scene->path, pose->time, SIMULATION_MAX_SECONDS);
    }
    double work = 0;
    for (size_t which = 0; which < scene->physics->simulated_count; which++) {
        run current;
        if (!plan_run(pose->context, scene, which, &current, pose->error)) {
            return false;
        }
        work += work_to_reach(&current, pose->time);
    }
    return work <= SIMULATION_MAX_WORK || FAIL(pose->error,
                                               "%s: simulating up to %g s takes %.3g steps of one point, "
                                               "more than the limit of %.3g; choose an "
                                               "earlier time, or fewer particles or segments",
                                               scene->path, pose->time, work, SIMULATION_MAX_WORK);
}

bool simulations_add(posing *pose) {
    if (!pose->scene->physics) {
        return true;
    }
    const size_t count = pose->scene->physics->simulated_count;
    billboard_cloud *clouds =
        check_time(pose) ? ARENA_NEW(pose->memory, billboard_cloud, count, pose->error) : NULL;
    pose->posed->clouds = clouds;
    for (size_t which = 0; clouds && which < count; which++) {
        const simulation *settings = pose->scene->physics->simulated[which].settings;
        if (settings->kind == SIMULATION_RAGDOLL) {
            continue;
        }
        run current;
        const void *state = run_to_frame(pose, which, &current);
        if (!state || !(current.method->draw ? add_mesh(pose, &current, state)
                                             : add_cloud(pose, &current, state, clouds))) {
            return FAIL_WITHIN(pose->error, "%s", settings->place);
        }
    }
    return clouds != NULL;
}

bool ragdoll_simulate(const posing *pose, const actor *player, affine *world_from_node, float *weight) {
    ragdoll_settings settings = player->ragdoll->ragdoll;
    tracks_apply(settings.tracks, pose->time, &settings);
    *weight = pose->time > (double)settings.start ? clamp_float(settings.weight, 0, 1) : 0;
    if (*weight == 0) {
        return true;
    }
    if (!check_time(pose)) {
        return false;
    }
    size_t which = 0;
    while (pose->scene->physics->simulated[which].settings != player->ragdoll) {
        which++;
    }
    run current;
    void *state = run_to_frame(pose, which, &current);
    bool done = state != NULL;
    if (done) {
        ragdoll_solver.pose(&current.now, state, share_of_step(&current, pose->time), world_from_node);
    }
    for (uint32_t i = 0; done && i < player->bones->node_count; i++) {
        done = check_place(pose, &current, world_from_node[i].origin);
    }
    return done || FAIL_WITHIN(pose->error, "%s", player->ragdoll->place);
}
