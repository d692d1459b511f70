#include "world/fingerprint.h"

#include "base/hash.h"
#include "world/fingerprint_memo.h"

_Static_assert(FINGERPRINT_MATERIALS + 1 == MEMO_RESULTS, "a memo has room for each kind");

static fingerprint_memo *memo_for_mesh(const world *posed, const instance *placed) {
    return placed->deforms ? posed->fingerprints : posed->fingerprints->scenes;
}

static bool counts(const instance *placed, fingerprint_kind kind) {
    return kind != FINGERPRINT_CASTERS || (placed->casts_shadows && placed->mesh->topology == MESH_TRIANGLES);
}

// The material without what has no say in this kind of fingerprint.
static material relevant_part(const material *whole, fingerprint_kind kind) {
    const bool only_cover = kind != FINGERPRINT_MATERIALS && !material_transmits(whole);
    material part = *whole;
    if (only_cover && whole->alpha == ALPHA_OPAQUE) {
        part = (material){.double_sided = whole->double_sided, .shadow_only = whole->shadow_only};
    } else if (only_cover) {
        part.color = part.emissive = vec3_splat(0);
        part.metallic = part.roughness = 0;
        for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
            part.maps[slot] = slot == MAP_OPACITY ? part.maps[slot] : (material_map){0};
        }
    }
    part.name = NULL;
    part.rig = 0;
    return part;
}

static bool add_maps(fingerprint_memo *memo, const material *whole, fingerprint_kind kind, tsr_error *error) {
    const material part = relevant_part(whole, kind);
    bool done = true;
    for (map_slot slot = 0; done && slot < MAP_COUNT; slot++) {
        done = !part.maps[slot].texture || fingerprint_memo_add_texture(memo, part.maps[slot].texture, error);
    }
    return done;
}

static uint64_t hash_material(const fingerprint_memo *memo, const material *whole, fingerprint_kind kind) {
    material part = relevant_part(whole, kind);
    uint64_t hash = 0;
    for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
        if (part.maps[slot].texture) {
            hash = hash_pair(hash + slot, fingerprint_memo_find(memo, part.maps[slot].texture)->detail);
            part.maps[slot].texture = NULL;
        }
    }
    return hash_bytes(hash, &part, sizeof part);
}

static uint64_t hash_instance(const world *posed, const instance *placed, uint64_t seed) {
    instance values = *placed;
    values.mesh = NULL;
    values.material = NULL;
    values.simulation = NULL;
    values.displaced = NULL;
    values.levels = NULL;
    const digest *shape = fingerprint_memo_find(memo_for_mesh(posed, placed), placed->mesh);
    return hash_bytes(hash_pair(seed + shape->shape, shape->detail), &values, sizeof values);
}

static bool digest_contents(const tsr_context *context, const world *posed, fingerprint_kind kind,
                            tsr_error *error) {
    const material *last = NULL;
    bool done = true;
    for (size_t i = 0; done && i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (counts(placed, kind)) {
            done = fingerprint_memo_add_mesh(memo_for_mesh(posed, placed), placed->mesh, error) &&
                   (placed->material == last ||
                    add_maps(posed->fingerprints->scenes, placed->material, kind, error));
            last = placed->material;
        }
    }
    fingerprint_memo_settle(posed->fingerprints, context->workers);
    fingerprint_memo_settle(posed->fingerprints->scenes, context->workers);
    return done;
}

static uint64_t hash_instances(const world *posed, fingerprint_kind kind) {
    // The bounds set the unit of length in AO's gathers.
    uint64_t hash = kind == FINGERPRINT_GEOMETRY ? hash_bytes(0, &posed->bounds, sizeof posed->bounds) : kind;
    const material *last = NULL;
    uint64_t last_hash = 0;
    for (size_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (counts(placed, kind)) {
            if (placed->material != last) {
                last = placed->material;
                last_hash = hash_material(posed->fingerprints->scenes, last, kind);
            }
            hash = hash_instance(posed, placed, hash_pair(hash + i, last_hash));
        }
    }
    return hash | 1;
}

static bool open_scene_memo(tsr_context *context, const world *posed, tsr_error *error) {
    if (!posed->fingerprints->scenes) {
        const cache_key key = {"fingerprints", posed->scene_serial};
        cache_entry *entry = cache_open(&context->cache, posed->memory, key, error);
        if (entry && !entry->value) {
            entry->value = fingerprint_memo_create(&entry->memory, error);
            entry->transient = true;
        }
        posed->fingerprints->scenes = entry ? entry->value : NULL;
    }
    return posed->fingerprints->scenes != NULL;
}

bool world_fingerprint(tsr_context *context, const world *posed, fingerprint_kind kind, uint64_t *hash,
                       tsr_error *error) {
    if (!open_scene_memo(context, posed, error)) {
        return false;
    }
    uint64_t *result = &(posed->moves ? posed->fingerprints : posed->fingerprints->scenes)->results[kind];
    if (*result == 0 && digest_contents(context, posed, kind, error)) {
        *result = hash_instances(posed, kind);
    }
    *hash = *result;
    return *result != 0;
}

uint64_t world_triangles_fingerprint(const world *posed, const instance *placed) {
    return fingerprint_memo_find(memo_for_mesh(posed, placed), placed->mesh)->shape;
}

bool world_stand_ins_fingerprint(const tsr_context *context, const world *posed, const mesh *const *meshes,
                                 size_t count, uint64_t *hash, tsr_error *error) {
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = !meshes[i] || fingerprint_memo_add_mesh(posed->fingerprints, meshes[i], error);
    }
    fingerprint_memo_settle(posed->fingerprints, context->workers);
    *hash = 0;
    for (size_t i = 0; done && i < count; i++) {
        if (meshes[i]) {
            *hash =
                hash_bytes(*hash + i, fingerprint_memo_find(posed->fingerprints, meshes[i]), sizeof(digest));
        }
    }
    return done;
}

uint64_t world_lights_fingerprint(const world *posed) {
    environment_light environment = posed->environment;
    environment.map = NULL;
    uint64_t hash =
        hash_bytes(hash_bytes(0, &environment, sizeof environment), &posed->ambient, sizeof posed->ambient);
    for (size_t i = 0; i < posed->light_count; i++) {
        light values = posed->lights[i];
        values.name = NULL;
        values.rig = NULL;
        hash = hash_bytes(hash, &values, sizeof values);
    }
    return hash;
}

bool world_whole_fingerprint(tsr_context *context, const world *posed, uint64_t *hash, tsr_error *error) {
    uint64_t geometry = 0;
    uint64_t materials = 0;
    const bool done = world_fingerprint(context, posed, FINGERPRINT_GEOMETRY, &geometry, error) &&
                      world_fingerprint(context, posed, FINGERPRINT_MATERIALS, &materials, error);
    *hash = hash_pair(hash_pair(geometry, materials), world_lights_fingerprint(posed));
    return done;
}

uint64_t camera_fingerprint(const camera *lens) {
    camera values = *lens;
    values.name = NULL;
    values.unmoved = NULL;
    return hash_bytes(0, &values, sizeof values);
}
