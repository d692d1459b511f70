#include "trace/world_bvh.h"

#include "base/hash.h"
#include "trace/hit.h"
#include "trace/octree.h"
#include "trace/per_mesh.h"
#include "world/fingerprint.h"

enum { INSTANCES_PER_TASK = 1024 };

static void *build_for_mesh(const tsr_context *context, const void *user, uint32_t index, arena *memory,
                            tsr_error *error) {
    const world *posed = user;
    bvh *tree = ARENA_NEW(memory, bvh, 1, error);
    return tree && bvh_build_for_mesh(context->workers, memory, posed->instances[index].mesh, tree, error)
               ? tree
               : NULL;
}

affine invertible_transform(const instance *placed) {
    affine transform = placed->world_from_object;
    vec3 *axes[3] = {&transform.x, &transform.y, &transform.z};
    for (int i = 0; i < 3; i++) {
        if (vec3_length(*axes[i]) == 0) {
            const vec3 next = *axes[(i + 1) % 3];
            *axes[i] = vec3_scale(vec3_normalize(vec3_cross(next, *axes[(i + 2) % 3])),
                                  0x1p-24F * vec3_length(next));
        }
    }
    return transform;
}

typedef struct placing_job {
    const world *posed;
    const void *const *trees;
    instance_bvh *instances;
} placing_job;

static void place_instances(void *argument, size_t first, size_t end) {
    const placing_job *job = argument;
    for (size_t i = first; i < end; i++) {
        instance_bvh *place = &job->instances[i];
        place->world_from_object = invertible_transform(&job->posed->instances[i]);
        place->triangles = job->trees[i];
        place->has_area = place->triangles && affine_determinant(place->world_from_object) != 0;
        if (place->has_area) {
            const instance *placed = &job->posed->instances[i];
            const bool as_last = i > first && place[-1].has_area && placed[-1].mesh == placed->mesh &&
                                 placed[-1].material == placed->material;
            place->transmittance = as_last ? place[-1].transmittance : instance_transmittance(placed);
            place->object_from_world = affine_inverse(place->world_from_object);
        }
    }
}

static instance_bvh *build_bottom(tsr_context *context, arena *memory, const world *posed, tsr_error *error) {
    placing_job job = {.posed = posed};
    job.trees =
        per_mesh_prepare(context, memory, posed, (per_mesh_maker){"mesh bvh", build_for_mesh, posed}, error);
    job.instances = job.trees ? ARENA_NEW(memory, instance_bvh, posed->instance_count, error) : NULL;
    if (job.instances) {
        pool_run_ranges(context->workers, posed->instance_count, INSTANCES_PER_TASK, place_instances, &job);
    }
    return job.instances;
}

box padded_world_bounds(affine world_from_object, const mesh *shape) {
    const box bounds = affine_box(world_from_object, shape->bounds);
    const vec3 margin = vec3_scale(vec3_max(vec3_abs(bounds.low), vec3_abs(bounds.high)), 0x1p-22F);
    return (box){vec3_subtract(bounds.low, margin), vec3_add(bounds.high, margin)};
}

static bvh *build_top(arena *memory, const world_bvh *tree, tsr_error *error) {
    const world *posed = tree->world;
    arena scratch = {0};
    bvh *top = ARENA_NEW(memory, bvh, 1, error);
    bvh_item *items = top ? ARENA_NEW(&scratch, bvh_item, posed->instance_count, error) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; items && i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (tree->instances[i].has_area && instance_occludes(placed) &&
            (tree->rays == RAYS_SEE_ALL || (placed->casts_shadows && material_is_glass(placed->material) ==
                                                                         (tree->rays == RAYS_SEEK_GLASS)))) {
            items[count++] =
                (bvh_item){padded_world_bounds(tree->instances[i].world_from_object, placed->mesh), i};
        }
    }
    const bool built = items && octree_build(memory, items, count, top, error);
    arena_free(&scratch);
    return built ? top : NULL;
}

const world_bvh *world_bvh_prepare(tsr_context *context, const world *posed, ray_kind rays,
                                   tsr_error *error) {
    world_bvh tree = {.world = posed, .rays = rays};
    if (!world_fingerprint(context, posed, FINGERPRINT_GEOMETRY, &tree.fingerprint, error)) {
        return NULL;
    }
    cache_entry *bottom =
        world_cache_open(context, posed, (cache_key){"instance bvhs", tree.fingerprint}, error);
    if (bottom && !bottom->value) {
        bottom->value = build_bottom(context, &bottom->memory, posed, error);
    }
    tree.instances = bottom ? bottom->value : NULL;

    const cache_key key = {"top bvh", hash_pair(tree.fingerprint, rays)};
    cache_entry *top = tree.instances ? world_cache_open(context, posed, key, error) : NULL;
    if (top && !top->value) {
        top->value = build_top(&top->memory, &tree, error);
    }
    if (!top || !top->value) {
        return NULL;
    }
    tree.top = *(const bvh *)top->value;
    return arena_copy(posed->memory, &tree, 1, sizeof tree, error);
}
