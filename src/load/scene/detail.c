#include "load/scene/detail.h"

#include "base/hash.h"
#include "mesh/displace.h"
#include "mesh/simplify.h"

// The coarse mesh follows the height map to within this share of `height_scale`.
#define DISPLACEMENT_TOLERANCE 0.125F

// The path tracer has no other mesh, so its own is this much finer, if that takes no more triangles than
// these.
enum { PATH_REFINEMENT = 4, MOST_REFINED_TRIANGLES = 1 << 19 };

#define SIMPLIFY_KEY(member, type) KEY(#member, type, simplify_options, member)

static const key keys[] = {
    {SIMPLIFY_KEY(ratio, KEY_NUMBER), RANGE(0, 1), .otherwise = "as few as `error` allows",
     .help = "The share of the triangles to keep."},
    {KEY("error", KEY_NUMBER, simplify_options, max_error), RANGE_FROM_ZERO, .otherwise = "any",
     .help = "Stops before the surface moves this far, in the mesh's own units."},
    {SIMPLIFY_KEY(lock_borders, KEY_BOOL), .initial = "false", .help = "Keeps every vertex of open edges."},
    {SIMPLIFY_KEY(lock_uv_seams, KEY_BOOL), .initial = "false",
     .help = "Keeps every vertex of texture seams."},
    {SIMPLIFY_KEY(lock_hard_edges, KEY_BOOL), .initial = "false", .help = "Keeps every vertex of creases."},
};

static bool require_limit(void *target, const node *given, tsr_error *error) {
    (void)target;
    return keys_shorthand(given) || node_find(given, "ratio") || node_find(given, "error") ||
           FAIL_AT(given, error, "'simplify' needs a 'ratio' or an 'error'");
}

const key_table simplify_keys = {
    .name = "simplify",
    .noun = "'simplify'",
    .help = "Removes triangles as the scene loads, until either limit is reached.",
    KEYS(keys),
    .shorthand = true,
    .finish = require_limit,
};

static bool simplify(loader *load, const node *given, instance *placed) {
    const uint64_t hash = hash_pair(hash_pair(SHARED_SIMPLIFIED, (uintptr_t)placed->mesh), node_hash(given));
    simplified_mesh result = {.shape = lookup_find(&load->shared, hash)};
    simplify_options options = simplify_default_options();
    if (!result.shape &&
        !(keys_read(&simplify_keys, given, &options, load->error) &&
          mesh_simplify(load->context, &load->scene->memory, placed->mesh, options, &result, load->error))) {
        return false;
    }
    placed->mesh = result.shape;
    return lookup_put(&load->shared, hash, result.shape, load->error);
}

static bool add_levels(loader *load, instance *placed) {
    const uint64_t hash = hash_pair(SHARED_LEVELS, (uintptr_t)placed->mesh);
    placed->levels = lookup_find(&load->shared, hash);
    if (placed->levels) {
        return true;
    }
    arena *memory = &load->scene->memory;
    detail_chain *chain = ARENA_NEW(memory, detail_chain, 1, load->error);
    placed->levels = chain;
    return chain &&
           mesh_build_detail_chain(load->context, memory, placed->mesh, simplify_default_options(), chain,
                                   load->error) &&
           lookup_put(&load->shared, hash, chain, load->error);
}

bool detail_reduce(loader *load, const object_description *object, size_t first) {
    for (size_t i = first; i < load->instances.count; i++) {
        instance *placed = &load->instances.items[i];
        if (object->simplify && !simplify(load, object->simplify, placed)) {
            return false;
        }
        if (object->lod > 0 && placed->mesh->topology == MESH_TRIANGLES) {
            placed->level_error = object->lod;
            if (!add_levels(load, placed)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_path_traced(const loader *load) {
    return load->scene->settings.image.integrator == INTEGRATOR_PATH;
}

// For the path tracer, wherever the mesh and the material stay as they are.
static bool make_parallax_true(loader *load, instance *placed) {
    if (!is_path_traced(load) || placed->deforms || placed->simulation || placed->material->rig) {
        return true;
    }
    material *displaced =
        arena_copy(&load->scene->memory, placed->material, 1, sizeof *displaced, load->error);
    if (displaced) {
        displaced->relief = RELIEF_DISPLACE;
        placed->material = displaced;
        placed->levels = NULL;
    }
    return displaced != NULL;
}

static const height_field *find_height_field(loader *load, const texture *heights) {
    const uint64_t hash = hash_pair(SHARED_HEIGHTS, (uintptr_t)heights);
    const height_field *field = lookup_find(&load->shared, hash);
    if (!field) {
        field = height_field_create(load->context, &load->scene->memory, heights, load->error);
    }
    return field && lookup_put(&load->shared, hash, field, load->error) ? field : NULL;
}

static const displaced_mesh *displace_for_integrator(loader *load, const mesh *base,
                                                     const displace_options *options) {
    arena *memory = &load->scene->memory;
    displace_options finer = *options;
    finer.tolerance /= PATH_REFINEMENT;
    finer.max_triangles = (uint32_t)min_int((int)options->max_triangles / 64, MOST_REFINED_TRIANGLES);
    const displaced_mesh *made =
        is_path_traced(load) ? mesh_displace(load->context, memory, base, &finer, load->error) : NULL;
    return made ? made : mesh_displace(load->context, memory, base, options, load->error);
}

// Each copy has a mesh of its own, since a frame refines it for its distance from the camera.
static bool displace(loader *load, instance *placed, uint32_t *triangles_left) {
    if (placed->deforms) {
        return FAIL(load->error, "'relief: displace' cannot follow a skin or a morph that moves");
    }
    if (placed->levels) {
        return FAIL(load->error, "'lod' cannot be combined with 'relief: displace'");
    }
    const material_map *map = &placed->material->maps[MAP_HEIGHT];
    const displace_options options = {.world_from_object = placed->world_from_object,
                                      .heights = find_height_field(load, map->texture),
                                      .uv_set = map->uv_set,
                                      .u_axis = map->transform.u_axis,
                                      .v_axis = map->transform.v_axis,
                                      .offset = map->transform.offset,
                                      .height_scale = placed->material->height_scale,
                                      .tolerance = placed->material->height_scale * DISPLACEMENT_TOLERANCE,
                                      .max_triangles = *triangles_left};
    placed->displaced = options.heights ? displace_for_integrator(load, placed->mesh, &options) : NULL;
    if (!placed->displaced) {
        return false;
    }
    placed->mesh = &placed->displaced->shape;
    if (is_path_traced(load)) {
        placed->displaced = NULL; // so that the layers show the very mesh that is traced
    }
    *triangles_left -= placed->mesh->primitive_count;
    return true;
}

bool detail_displace(loader *load) {
    uint32_t triangles_left = DISPLACE_MAX_TRIANGLES;
    for (size_t i = 0; i < load->instances.count; i++) {
        instance *placed = &load->instances.items[i];
        if (instance_has_relief(placed) &&
            (!make_parallax_true(load, placed) ||
             (placed->material->relief == RELIEF_DISPLACE && !displace(load, placed, &triangles_left)))) {
            return FAIL_FROM(load->object_places.items[placed->object_id - 1], load->error);
        }
    }
    return true;
}
