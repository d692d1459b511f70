#include "world/world.h"

#include "world/fingerprint_memo.h"

world *world_at_rest(arena *memory, const tsr_scene *scene, tsr_error *error) {
    const world still = {.memory = memory,
                         .path = scene->path,
                         .scene_serial = scene->serial,
                         .instances = scene->instances,
                         .instance_count = scene->instance_count,
                         .origin = scene->origin,
                         .bounds = scene->bounds,
                         .lights = scene->lights,
                         .light_count = scene->light_count,
                         .ambient = scene->ambient,
                         .environment = scene->environment,
                         .camera = scene->camera,
                         .fingerprints = fingerprint_memo_create(memory, error)};
    return still.fingerprints ? arena_copy(memory, &still, 1, sizeof still, error) : NULL;
}

unsigned world_lobes(const world *posed) {
    unsigned lobes = 0;
    for (size_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        lobes |= i > 0 && placed[-1].material == placed->material ? 0 : material_lobes(placed->material);
    }
    return lobes;
}

cache_entry *world_cache_open(tsr_context *context, const world *posed, cache_key key, tsr_error *error) {
    cache_entry *entry = cache_open(&context->cache, posed->memory, key, error);
    if (entry) {
        entry->transient = posed->moves;
    }
    return entry;
}
