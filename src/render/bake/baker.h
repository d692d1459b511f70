// What both kinds of baking start from: the chosen surfaces of a world, and AO at their points.
#ifndef RENDER_BAKE_BAKER_H
#define RENDER_BAKE_BAKER_H

#include "ao/ao.h"
#include "tessera/bake.h"

typedef struct baker {
    tsr_context *context;
    arena memory;
    const world *world;
    ao_settings settings;
    uint32_t *chosen; // instances, at least one, all of triangles
    size_t chosen_count;
    ao_solver *solver;
} baker;

// Call baker_free afterwards, even if this fails.
bool baker_choose(baker *bake, tsr_context *context, const tsr_scene *scene, const tsr_bake_options *options,
                  tsr_error *error);

void baker_free(baker *bake);

// Prepares AO, and runs tasks that call baker_open.
bool baker_run(baker *bake, size_t count, pool_fallible_task *task, void *job, tsr_error *error);

// `footprint` is as in ao_query.
float baker_open(const baker *bake, int worker, surface_hit site, float footprint);

static inline const instance *baker_instance(const baker *bake, size_t place) {
    return &bake->world->instances[bake->chosen[place]];
}

#endif
