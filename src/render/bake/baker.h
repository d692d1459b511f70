// What both kinds of baking start from: the chosen surfaces of a posed scene, and AO at their points.
#ifndef RENDER_BAKE_BAKER_H
#define RENDER_BAKE_BAKER_H

#include "ao/surface.h"
#include "tessera/bake.h"

typedef struct baker {
    tsr_context *context;
    arena memory;
    tsr_scene scene;
    uint32_t *chosen; // instances, at least one, all of triangles
    size_t chosen_count;
    ao_solver *solver;
} baker;

// Free `memory` afterwards, even if this fails.
bool baker_choose(baker *oven, tsr_context *context, const tsr_scene *scene, const tsr_bake_options *options,
                  tsr_error *error);

// Prepares AO, and runs tasks that call baker_open.
bool baker_run(baker *oven, size_t count, pool_fallible_task *task, void *job, tsr_error *error);

// `footprint` is as in ao_query.
float baker_open(const baker *oven, int worker, surface_site site, float footprint);

static inline const instance *baker_instance(const baker *oven, size_t place) {
    return &oven->scene.instances[oven->chosen[place]];
}

#endif
