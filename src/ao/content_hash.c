#include "ao/content_hash.h"

#include "ao/numbering.h"
#include "base/hash.h"

enum { PIECE_BYTES = 1 << 18, ARRAYS_PER_INSTANCE = 5 + MESH_UV_SETS + MAP_COUNT };

typedef struct piece {
    const char *bytes;
    size_t size;
    uint64_t hash;
} piece;

// Small values are hashed as they come. Each large array is hashed once, at the end, in pieces on the pool.
typedef struct hasher {
    arena memory;
    uint64_t hash;
    numbering arrays;
    ARRAY(piece) pieces;
    tsr_error *error;
    bool failed;
} hasher;

static void add_values(hasher *state, const void *values, size_t size) {
    state->hash = hash_bytes(state->hash, values, size);
}

static void add_array(hasher *state, const void *array, size_t size) {
    if (!array) {
        state->hash = hash_pair(state->hash, UINT64_MAX);
        return;
    }
    const uint32_t known = state->arrays.count;
    const uint32_t number = numbering_find(&state->arrays, array);
    state->hash = hash_pair(state->hash + size, number);
    for (size_t done = 0; number == known && done < size; done += PIECE_BYTES) {
        const piece next = {(const char *)array + done, size - done < PIECE_BYTES ? size - done : PIECE_BYTES,
                            0};
        state->failed |= !ARRAY_PUSH(state->pieces, next, state->error);
    }
}

static void add_map(hasher *state, const mesh *shape, const material_map *map) {
    const texture *image = map->texture;
    if (!image) {
        add_array(state, NULL, 0);
        return;
    }
    const int layout[] = {image->width,
                          image->height,
                          image->level_count,
                          (int)image->options.wrap_u,
                          (int)image->options.wrap_v,
                          image->options.nearest,
                          (int)image->options.minification,
                          image->options.nearest_level};
    add_values(state, layout, sizeof layout);
    add_values(state, &map->transform, sizeof map->transform);
    add_array(state, image->texels,
              (size_t)(image->width + 2) * (size_t)(image->height + 2) * sizeof *image->texels);
    add_array(state, shape->uvs[map->uv_set], shape->vertex_count * sizeof(vec2));
}

static void add_primitives(hasher *state, const instance *placed) {
    const mesh *shape = placed->mesh;
    const size_t corners = shape->topology == MESH_TRIANGLES ? 3 : shape->topology == MESH_LINES ? 2 : 1;
    add_array(state, shape->indices, shape->primitive_count * corners * sizeof(uint32_t));
    add_array(state, shape->positions, shape->vertex_count * sizeof(vec3));
}

static void add_geometry(hasher *state, const instance *placed) {
    const mesh *shape = placed->mesh;
    const material *surface = placed->material;
    const int choices[] = {(int)shape->topology, (int)surface->alpha, surface->shadow_only,
                           placed->casts_shadows};
    add_values(state, choices, sizeof choices);
    add_values(state, &placed->world_from_object, sizeof placed->world_from_object);
    add_primitives(state, placed);
    add_array(state, shape->normals, shape->vertex_count * sizeof(vec3));
    if (surface->alpha != ALPHA_OPAQUE) {
        const float amounts[] = {surface->opacity, surface->alpha_cutoff};
        add_values(state, amounts, sizeof amounts);
        add_array(state, shape->colors, shape->vertex_count * sizeof(vec4));
        add_map(state, shape, &surface->maps[MAP_OPACITY]);
    }
}

static void add_material(hasher *state, const instance *placed) {
    const material *surface = placed->material;
    const vec3 colors[] = {surface->color, surface->emissive};
    const float amounts[] = {surface->metallic,        surface->roughness,    surface->occlusion_strength,
                             surface->normal_strength, surface->height_scale, surface->relief_cavity};
    const int choices[] = {surface->double_sided,      surface->unlit,          (int)surface->normal_green,
                           (int)surface->normal_space, (int)surface->relief,    surface->relief_steps,
                           surface->relief_shadows,    placed->receives_shadows};
    add_values(state, colors, sizeof colors);
    add_values(state, surface->wrinkle_weights, sizeof surface->wrinkle_weights);
    add_values(state, amounts, sizeof amounts);
    add_values(state, choices, sizeof choices);
    add_array(state, placed->mesh->colors, placed->mesh->vertex_count * sizeof(vec4));
    add_array(state, placed->mesh->tangents, placed->mesh->vertex_count * sizeof(vec4));
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        add_map(state, placed->mesh, &surface->maps[slot]);
    }
}

static void hash_pieces(void *job, size_t first, size_t end) {
    piece *pieces = job;
    for (size_t i = first; i < end; i++) {
        pieces[i].hash = hash_bytes(0, pieces[i].bytes, pieces[i].size);
    }
}

static bool hash_instances(const tsr_context *context, const instance *instances, size_t count,
                           void (*add)(hasher *state, const instance *placed), uint64_t *hash,
                           tsr_error *error) {
    enum { PIECES_PER_TASK = 8 };
    hasher state = {.error = error};
    state.failed = !numbering_create(&state.arrays, &state.memory, count * ARRAYS_PER_INSTANCE, error);
    for (size_t i = 0; i < count && !state.failed; i++) {
        add(&state, &instances[i]);
    }
    pool_run_ranges(context->workers, state.pieces.count, PIECES_PER_TASK, hash_pieces, state.pieces.items);
    for (size_t i = 0; i < state.pieces.count; i++) {
        state.hash = hash_pair(state.hash, state.pieces.items[i].hash);
    }
    *hash = state.hash;
    ARRAY_FREE(state.pieces);
    arena_free(&state.memory);
    return !state.failed;
}

bool hash_scene_geometry(const tsr_context *context, const tsr_scene *scene, uint64_t *hash,
                         tsr_error *error) {
    const bool done =
        hash_instances(context, scene->instances, scene->instance_count, add_geometry, hash, error);
    *hash =
        hash_bytes(*hash, &scene->bounds, sizeof scene->bounds); // which set the unit of length in gathers
    return done;
}

bool hash_scene_materials(const tsr_context *context, const tsr_scene *scene, uint64_t *hash,
                          tsr_error *error) {
    return hash_instances(context, scene->instances, scene->instance_count, add_material, hash, error);
}

bool hash_triangles(const tsr_context *context, const instance *placed, uint64_t *hash, tsr_error *error) {
    return hash_instances(context, placed, 1, add_primitives, hash, error);
}
