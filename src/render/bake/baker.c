#include "render/bake/baker.h"

#include "anim/pose.h"
#include "base/hash.h"

#include <string.h>

tsr_bake_options tsr_default_bake_options(void) {
    return (tsr_bake_options){.width = 1024, .height = 1024, .padding = 8, .type = TSR_UINT8};
}

static bool has_name(const char *name, const char *wanted) {
    return name && strcmp(name, wanted) == 0;
}

// 0 if there is none.
static uint32_t find_object(const tsr_scene *scene, const char *name) {
    for (uint32_t i = 0; i < scene->object_count; i++) {
        if (has_name(scene->objects[i].name, name)) {
            return i + 1;
        }
    }
    char *end = NULL;
    const unsigned long id = strtoul(name, &end, 10);
    return *end == '\0' && id <= scene->object_count ? (uint32_t)id : 0;
}

static bool is_within(const tsr_scene *scene, uint32_t id, uint32_t ancestor_id) {
    while (id != ancestor_id && id != 0) {
        id = scene->objects[id - 1].parent_id;
    }
    return id == ancestor_id;
}

bool baker_choose(baker *bake, tsr_context *context, const tsr_scene *scene, const tsr_bake_options *options,
                  tsr_error *error) {
    *bake = (baker){.context = context};
    if (scene->settings.ao.method == AO_NONE) {
        return FAIL(error, "%s: there is nothing to bake with 'ao.method: none'", scene->path);
    }
    const uint32_t id = options->object ? find_object(scene, options->object) : 0;
    if (options->object && id == 0) {
        return FAIL(error, "%s: no object has the name or id '%s'", scene->path, options->object);
    }
    const world *posed = scene_pose(context, &bake->memory, scene, options->time, error);
    bake->chosen = posed ? ARENA_NEW(&bake->memory, uint32_t, posed->instance_count, error) : NULL;
    if (!bake->chosen) {
        return false;
    }
    bake->world = posed;
    bake->settings = scene->settings.ao;
    bake->settings.bent_normals = false;
    for (uint32_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (mesh_triangle_count(placed->mesh) > 0 &&
            (id != 0 ? is_within(scene, placed->object_id, id) : !placed->material->shadow_only) &&
            (!options->material || has_name(placed->material->name, options->material))) {
            bake->chosen[bake->chosen_count++] = i;
        }
    }
    if (bake->chosen_count == 0 && options->material) {
        return FAIL(error, "%s: no triangles to bake have the material '%s'", scene->path, options->material);
    }
    return bake->chosen_count > 0 || FAIL(error, "%s: there are no triangles to bake", scene->path);
}

void baker_free(baker *bake) {
    arena_free(&bake->memory);
    if (bake->context) {
        cache_end_call(&bake->context->cache, CACHE_RENDER);
    }
}

bool baker_run(baker *bake, size_t count, pool_fallible_task *task, void *job, tsr_error *error) {
    ao_cost cost = {0};
    bake->solver = ao_prepare(bake->context, bake->world, bake->settings, error);
    return bake->solver && context_run(bake->context, "baking", count, task, job, error) &&
           ao_finish(bake->context, bake->solver, &cost, error);
}

float baker_open(const baker *bake, int worker, surface_hit site, float footprint) {
    const surface_point point = hit_point(bake->world, site);
    const int32_t seed = (int32_t)(hash_bytes(site.triangle, site.weight, sizeof site.weight) >> 33);
    ao_query query = {.instance = site.instance, .count = 1};
    for (int lane = 0; lane < MAX_LANES; lane++) {
        query.triangle[lane] = (int32_t)site.triangle;
        query.weight[0][lane] = site.weight[0];
        query.weight[1][lane] = site.weight[1];
        query.footprint[lane] = footprint;
        query.seed[lane] = seed;
        for (int axis = 0; axis < 3; axis++) {
            query.position[axis][lane] = vec3_component(point.position, axis);
            query.normal[axis][lane] = query.wo[axis][lane] = vec3_component(point.normal, axis);
        }
    }
    ao_answer answer;
    KERNEL_FOR(bake->context->isa, ao_look_up)(bake->solver, worker, &query, &answer);
    return answer.open[0];
}
