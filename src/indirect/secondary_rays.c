#include "indirect/secondary_rays.h"

// Each of a fragment's rays takes other points of a soft light.
enum { SHADOW_RAYS = 4 };

static void free_queues(void *value) {
    const ray_scene *scene = value;
    for (int worker = 0; worker < scene->worker_count; worker++) {
        ARRAY_FREE(scene->queues[worker].parents);
        ARRAY_FREE(scene->queues[worker].children);
        ARRAY_FREE(scene->queues[worker].order);
    }
}

static bool warn_of_the_unseen(const tsr_context *context, const world *posed, tsr_error *error) {
    bool has_unseen = posed->cloud_count > 0;
    for (size_t i = 0; i < posed->instance_count; i++) {
        const mesh *shape = posed->instances[i].mesh;
        has_unseen |= shape->topology != MESH_TRIANGLES && shape->primitive_count > 0;
    }
    return !has_unseen ||
           context_warn(context, error, WARNING_UNSUPPORTED,
                        "%s: lines, points and particles do not show through glass or in traced reflections",
                        posed->path);
}

bool ray_scene_prepare(tsr_context *context, const shading_scope *direct, const ray_scene **scene,
                       tsr_error *error) {
    const world *posed = direct->lighting->world;
    *scene = NULL;
    if (direct->settings->image.reflections != REFLECTIONS_TRACED &&
        !(world_lobes(posed) & LOBE_TRANSMISSION)) {
        return true;
    }
    const int workers = pool_threads(context->workers);
    ray_scene *made = ARENA_NEW(posed->memory, ray_scene, 1, error);
    ray_queues *queues = made ? ARENA_NEW(posed->memory, ray_queues, (size_t)workers, error) : NULL;
    if (!queues) {
        return false;
    }
    *made = (ray_scene){.scope = *direct,
                        .lighting = {.world = posed,
                                     .soft_rays = SHADOW_RAYS,
                                     .incoherent = true,
                                     .rays = ray_bvh_prepare(context, posed, error),
                                     .tables = direct->lighting->tables},
                        .queues = queues,
                        .worker_count = workers};
    made->scope.lighting = &made->lighting;
    made->scope.lights = &made->lighting.all_lights;
    *scene = made;
    return made->lighting.rays && arena_defer(posed->memory, free_queues, made, error) &&
           lighting_prepare(context, &made->lighting, error) && warn_of_the_unseen(context, posed, error);
}

bool ray_scene_finish(const ray_scene *scene, tsr_error *error) {
    for (int worker = 0; scene && worker < scene->worker_count; worker++) {
        if (scene->queues[worker].out_of_memory) {
            return FAIL(error, "%s: out of memory for rays", scene->lighting.world->path);
        }
    }
    return true;
}
