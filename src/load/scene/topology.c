// What is wrong with the surfaces of a scene's objects, for `tessera info`.
#include "mesh/edges.h"
#include "scene/scene.h"

// Objects share meshes, so their counts are cached.
static bool add_surface(tsr_context *context, const tsr_scene *scene, arena *scratch,
                        const mesh *const *meshes, size_t count, tsr_topology *sum, tsr_error *error) {
    const cache_key key = {"topology", hash_bytes(scene->serial, meshes, count * sizeof(const mesh *))};
    cache_entry *entry = cache_open(&context->cache, scratch, key, error);
    mesh_topology_counts counted;
    if (entry && !entry->value && mesh_count_topology(context, meshes, count, &counted, error)) {
        entry->value = arena_copy(&entry->memory, &counted, 1, sizeof counted, error);
    }
    const mesh_topology_counts *own = entry ? entry->value : NULL;
    if (own) {
        sum->edges += own->edges;
        sum->open_edges += own->open;
        sum->non_manifold_edges += own->non_manifold;
        sum->inconsistent_edges += own->inconsistent;
        sum->inside_out |= own->open + own->non_manifold + own->inconsistent == 0 && own->volume < 0;
    }
    return own != NULL;
}

// Parts in a row that stand in one place are one surface, which a file has split by material.
static bool add_parts(tsr_context *context, const tsr_scene *scene, arena *scratch, const instance *parts,
                      size_t count, tsr_topology *sum, tsr_error *error) {
    const mesh **meshes = ARENA_NEW(scratch, const mesh *, count, error);
    bool done = meshes != NULL;
    for (size_t i = 0, gathered = 0; done && i < count; i++) {
        if (mesh_triangle_count(parts[i].mesh) > 0) {
            meshes[gathered++] = parts[i].mesh;
        }
        const affine *place = &parts[i].world_from_object;
        const affine *next = i + 1 < count ? &parts[i + 1].world_from_object : NULL;
        const bool continues = next && vec3_equal(place->x, next->x) && vec3_equal(place->y, next->y) &&
                               vec3_equal(place->z, next->z) && vec3_equal(place->origin, next->origin);
        if (gathered > 0 && !continues) {
            done = add_surface(context, scene, scratch, meshes, gathered, sum, error);
            gathered = 0;
        }
    }
    return done;
}

bool tsr_scene_topology(tsr_context *context, const tsr_scene *scene, size_t object, tsr_topology *topology,
                        tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (object >= scene->object_count) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, error, "%s: there is no object with the index %zu", scene->path,
                       object);
    }
    const scene_object *entry = &scene->objects[object];
    *topology = (tsr_topology){0};
    arena scratch = {0};
    const bool done = entry->instance_count == 0 ||
                      add_parts(context, scene, &scratch, &scene->instances[entry->first_instance],
                                entry->part_count > 0 ? entry->part_count : 1, topology, error);
    arena_free(&scratch);
    return done || FAIL_WITHIN(error, "%s: object %zu: ", scene->path, object + 1);
}
