// A scene at one moment: what stands where, and the light on it. All that is drawn, traced or cached comes
// from a world, which knows nothing of the picture that is wanted.
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include "base/context.h"
#include "scene/scene.h"

typedef struct world {
    arena *memory;    // the frame's: it has what was posed, and holds what the cache lends to the frame
    const char *path; // the scene's, for messages
    uint64_t scene_serial;
    bool moves; // its instances or their materials do, so what is made from it will not serve the next frame

    dvec3 origin; // the scene's
    const instance *instances;
    size_t instance_count;
    const struct billboard_cloud *clouds;
    size_t cloud_count;
    box bounds; // of all instances

    const light *lights;
    size_t light_count;
    ambient_light ambient;
    environment_light environment;
    camera camera; // the scene's own

    struct fingerprint_memo *fingerprints;
} world;

// A point in the scene file's own coordinates, as nearly as floats hold it.
static inline vec3 world_in_file(const world *posed, vec3 point) {
    return dvec3_is_zero(posed->origin) ? point : dvec3_rounded(dvec3_add(posed->origin, dvec3_from(point)));
}

// The scene as it was loaded. anim/pose.h gives it at a time.
world *world_at_rest(arena *memory, const tsr_scene *scene, tsr_error *error);

// The LOBE_ bits of all its materials.
unsigned world_lobes(const world *posed);

// The entry for something that is made from the world, held for as long as the world lasts.
cache_entry *world_cache_open(tsr_context *context, const world *posed, cache_key key, tsr_error *error);

#endif
