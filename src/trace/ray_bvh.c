#include "trace/ray_bvh.h"

#include "trace/per_mesh.h"
#include "world/fingerprint.h"

enum {
    MAX_MERGED_TRIANGLES = 1 << 18,
    SMALL_MESH_TRIANGLES = 128,
    FEW_INSTANCES = 1024,
    TRIANGLES_PER_TASK = 8192,
    LEAVES_PER_TASK = 1024,
};

typedef struct triangle_name {
    uint32_t instance, triangle;
} triangle_name;

// The triangles of one mesh in its own space, or the named ones in world space.
typedef struct triangle_job {
    const mesh *shape;
    const world *posed;
    const triangle_name *names;
    bvh_item *items;
    const item_range *ranges;
    triangle_leaf *leaves;
    uint32_t *instances;
} triangle_job;

static void fetch_corners(const triangle_job *job, uint32_t number, vec3 corners[3]) {
    const instance *placed = job->names ? &job->posed->instances[job->names[number].instance] : NULL;
    const mesh *shape = placed ? placed->mesh : job->shape;
    const uint32_t *indices = shape->indices + 3 * (size_t)(placed ? job->names[number].triangle : number);
    for (int corner = 0; corner < 3; corner++) {
        const vec3 position = shape->positions[indices[corner]];
        corners[corner] = placed ? affine_point(placed->world_from_object, position) : position;
    }
}

static void make_items(void *argument, size_t first, size_t end) {
    const triangle_job *job = argument;
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        vec3 corners[3];
        fetch_corners(job, i, corners);
        job->items[i] =
            (bvh_item){box_include(box_include((box){corners[0], corners[0]}, corners[1]), corners[2]), i};
    }
}

static void fill_slot(const triangle_job *job, size_t leaf, uint32_t slot) {
    vec3 corners[3] = {vec3_splat(NAN), vec3_splat(NAN), vec3_splat(NAN)};
    if (slot < job->ranges[leaf].count) {
        const uint32_t number = job->items[job->ranges[leaf].first + slot].number;
        fetch_corners(job, number, corners);
        job->leaves[leaf].triangle[slot] = job->names ? job->names[number].triangle : number;
        if (job->names) {
            job->instances[leaf * BVH_WIDTH + slot] = job->names[number].instance;
        }
    }
    for (int corner = 0; corner < 3; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            job->leaves[leaf].corners[axis][corner][slot] = vec3_component(corners[corner], axis);
        }
    }
}

static void fill_leaves(void *job, size_t first, size_t end) {
    for (size_t slot = first * BVH_WIDTH; slot < end * BVH_WIDTH; slot++) {
        fill_slot(job, slot / BVH_WIDTH, slot % BVH_WIDTH);
    }
}

static bool build_triangle_tree(pool *workers, arena *memory, triangle_job job, uint32_t count,
                                triangle_tree *result, tsr_error *error) {
    arena scratch = {0};
    ray_tree tree;
    job.items = ARENA_NEW(&scratch, bvh_item, count, error);
    if (job.items) {
        pool_run_ranges(workers, count, TRIANGLES_PER_TASK, make_items, &job);
    }
    const bool built =
        job.items && ray_tree_build(workers, memory, &scratch, job.items, count, BVH_WIDTH, &tree, error) &&
        (job.leaves = ARENA_NEW(memory, triangle_leaf, tree.leaf_count, error)) &&
        (!job.names ||
         (job.instances = ARENA_NEW(memory, uint32_t, (size_t)tree.leaf_count * BVH_WIDTH, error)));
    if (built) {
        job.ranges = tree.leaves;
        pool_run_ranges(workers, tree.leaf_count, LEAVES_PER_TASK, fill_leaves, &job);
        *result = (triangle_tree){tree.nodes, job.leaves, job.instances};
    }
    arena_free(&scratch);
    return built;
}

// Meshes of up to `limit` triangles are merged.
typedef struct merging {
    uint32_t limit, triangle_count;
    bool leaves_some;
} merging;

static merging choose_merging(const world *posed) {
    uint64_t all = 0;
    uint64_t small = 0;
    for (size_t i = 0; i < posed->instance_count; i++) {
        const uint32_t count = mesh_triangle_count(posed->instances[i].mesh);
        all += count;
        small += count <= SMALL_MESH_TRIANGLES ? count : 0;
    }
    return all <= MAX_MERGED_TRIANGLES     ? (merging){MAX_MERGED_TRIANGLES, (uint32_t)all, false}
           : small <= MAX_MERGED_TRIANGLES ? (merging){SMALL_MESH_TRIANGLES, (uint32_t)small, true}
                                           : (merging){0, 0, true};
}

static bool build_merged(pool *workers, arena *memory, merging merged, ray_bvh *tree, tsr_error *error) {
    const world *posed = tree->world;
    arena scratch = {0};
    triangle_name *names = ARENA_NEW(&scratch, triangle_name, merged.triangle_count, error);
    uint32_t count = 0;
    for (uint32_t i = 0; names && i < posed->instance_count; i++) {
        const uint32_t triangles = mesh_triangle_count(posed->instances[i].mesh);
        for (uint32_t triangle = 0; triangles <= merged.limit && triangle < triangles; triangle++) {
            names[count++] = (triangle_name){i, triangle};
        }
    }
    const triangle_job job = {.posed = posed, .names = names};
    const bool built = names && build_triangle_tree(workers, memory, job, count, &tree->merged, error);
    arena_free(&scratch);
    return built;
}

static void *build_for_mesh(const tsr_context *context, const void *user, uint32_t index, arena *memory,
                            tsr_error *error) {
    const triangle_job job = {.shape = ((const world *)user)->instances[index].mesh};
    triangle_tree *tree = ARENA_NEW(memory, triangle_tree, 1, error);
    return tree && build_triangle_tree(context->workers, memory, job, job.shape->primitive_count, tree, error)
               ? tree
               : NULL;
}

// Of the boxes that are `depth` levels down, which fit a turned mesh far better than its own box does.
static box world_bounds_under(const affine *transform, const ray_node *nodes, uint32_t index, int depth) {
    box bounds = box_empty();
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        const uint32_t child = nodes[index].child[slot];
        const mesh part = {.bounds = ray_node_bounds(&nodes[index], slot)};
        if (!box_is_empty(part.bounds)) {
            bounds = box_union(bounds, depth > 1 && !(child & RAY_LEAF)
                                           ? world_bounds_under(transform, nodes, child, depth - 1)
                                           : padded_world_bounds(*transform, &part));
        }
    }
    return bounds;
}

static bool build_top(tsr_context *context, arena *memory, merging merged, ray_bvh *tree, tsr_error *error) {
    const world *posed = tree->world;
    const void *const *meshes = per_mesh_prepare(
        context, memory, posed, (per_mesh_maker){"mesh ray tree", build_for_mesh, posed}, error);
    arena scratch = {0};
    bvh_item *items = meshes ? ARENA_NEW(&scratch, bvh_item, posed->instance_count, error) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; items && i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        const affine transform = invertible_transform(placed);
        if (mesh_triangle_count(placed->mesh) > merged.limit && affine_determinant(transform) != 0) {
            items[count++] =
                (bvh_item){world_bounds_under(&transform, ((const triangle_tree *)meshes[i])->nodes, 0,
                                              posed->instance_count <= FEW_INSTANCES ? 3 : 1),
                           i};
        }
    }
    ray_tree top;
    ray_instance *instances =
        items && ray_tree_build(context->workers, memory, &scratch, items, count, 1, &top, error)
            ? ARENA_NEW(memory, ray_instance, count, error)
            : NULL;
    for (uint32_t leaf = 0; instances && leaf < count; leaf++) {
        const uint32_t index = items[top.leaves[leaf].first].number;
        const affine transform = invertible_transform(&posed->instances[index]);
        instances[leaf] =
            (ray_instance){*(const triangle_tree *)meshes[index], affine_inverse(transform), index};
        instances[leaf].object_from_world.origin = transform.origin;
        tree->top = top.nodes;
    }
    tree->instances = instances;
    arena_free(&scratch);
    return instances != NULL;
}

static ray_bvh *build(tsr_context *context, arena *memory, const world *posed, tsr_error *error) {
    const merging merged = choose_merging(posed);
    ray_bvh tree = {.world = posed};
    return (merged.triangle_count == 0 || build_merged(context->workers, memory, merged, &tree, error)) &&
                   (!merged.leaves_some || build_top(context, memory, merged, &tree, error))
               ? arena_copy(memory, &tree, 1, sizeof tree, error)
               : NULL;
}

static uint8_t traits_of(const instance *placed) {
    const material *surface = placed->material;
    const bool transmits = material_is_glass(surface);
    const bool is_solid = material_is_solid(surface);
    return (surface->double_sided || is_solid ? 0 : TRAIT_ONE_SIDED) |
           (surface->alpha == ALPHA_MASK ? TRAIT_MASKED : 0) |
           (surface->alpha == ALPHA_BLEND ? TRAIT_BLENDED : 0) |
           (surface->shadow_only ? TRAIT_SHADOW_ONLY : 0) |
           (placed->casts_shadows ? 0 : TRAIT_CASTS_NO_SHADOW) |
           (affine_determinant(placed->world_from_object) < 0 ? TRAIT_MIRRORED : 0) |
           (transmits ? TRAIT_TRANSMISSIVE : TRAIT_NOT_TRANSMISSIVE);
}

const ray_bvh *ray_bvh_prepare(tsr_context *context, const world *posed, tsr_error *error) {
    uint64_t fingerprint;
    if (!world_fingerprint(context, posed, FINGERPRINT_GEOMETRY, &fingerprint, error)) {
        return NULL;
    }
    cache_entry *entry = world_cache_open(context, posed, (cache_key){"ray bvh", fingerprint}, error);
    if (entry && !entry->value) {
        entry->value = build(context, &entry->memory, posed, error);
    }
    ray_bvh *tree =
        entry && entry->value ? arena_copy(posed->memory, entry->value, 1, sizeof *tree, error) : NULL;
    uint8_t *traits = tree ? ARENA_NEW(posed->memory, uint8_t, posed->instance_count, error) : NULL;
    if (!traits) {
        return NULL;
    }
    for (size_t i = 0; i < posed->instance_count; i++) {
        traits[i] = traits_of(&posed->instances[i]);
    }
    tree->world = posed;
    tree->traits = traits;
    return tree;
}
