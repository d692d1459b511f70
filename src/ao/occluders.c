#include "ao/occluders.h"

#include "base/hash.h"
#include "base/lookup.h"
#include "trace/hit.h"
#include "trace/per_mesh.h"

enum { INSTANCES_PER_TASK = 1024 };

static void *fit_mesh_clusters(const tsr_context *context, const void *user, uint32_t index, arena *memory,
                               tsr_error *error) {
    const world_bvh *tree = user;
    return clusters_fit(context->workers, memory, tree->instances[index].triangles,
                        clusters_of_triangles(tree->world->instances[index].mesh), error);
}

// A bound on the largest singular value, by Gershgorin's circles; exact when the axes are at right angles.
static float stretch_bound(const affine *transform) {
    const vec3 axes[3] = {transform->x, transform->y, transform->z};
    float largest = 0;
    for (int i = 0; i < 3; i++) {
        largest = max_float(largest, fabsf(vec3_dot(axes[i], axes[0])) + fabsf(vec3_dot(axes[i], axes[1])) +
                                         fabsf(vec3_dot(axes[i], axes[2])));
    }
    return sqrtf(largest);
}

typedef struct measuring_job {
    const world_bvh *tree;
    const void *const *clusters; // may be NULL
    occluder *instances;
} measuring_job;

static void measure_occluders(void *argument, size_t first, size_t end) {
    const measuring_job *job = argument;
    for (size_t i = first; i < end; i++) {
        const instance *placed = &job->tree->world->instances[i];
        const instance_bvh *place = &job->tree->instances[i];
        if (!place->has_area) {
            continue;
        }
        const affine *axes = &place->world_from_object;
        const double stretch = stretch_bound(axes);
        const bool as_last = i > first && place[-1].has_area && placed[-1].mesh == placed->mesh &&
                             placed[-1].material == placed->material;
        job->instances[i] =
            (occluder){.clusters = job->clusters ? job->clusters[i] : NULL,
                       .axis_lengths = {vec3_length(axes->x), vec3_length(axes->y), vec3_length(axes->z)},
                       .most_stretch = (float)stretch,
                       .volume_ratio = (float)(affine_determinant(*axes) / (stretch * stretch * stretch)),
                       .least_stretch = 1 / stretch_bound(&place->object_from_world),
                       .opacity = as_last ? job->instances[i - 1].opacity : instance_mean_opacity(placed)};
    }
}

static moments measure_instances(const void *items, const uint32_t *numbers, uint32_t count) {
    const occluder_tree *tree = items;
    moments sums = {0};
    for (uint32_t i = 0; i < count; i++) {
        const occluder *member = &tree->instances[numbers[i]];
        sums = moments_merge(sums, moments_place(member->clusters->whole,
                                                 tree->bvh->instances[numbers[i]].world_from_object,
                                                 occluder_share(tree, numbers[i])));
    }
    return sums;
}

static void cover_instances(const void *items, const uint32_t *numbers, uint32_t count, vec3 center,
                            vec3 normal, vec2 *extent) {
    const occluder_tree *tree = items;
    for (uint32_t i = 0; i < count; i++) {
        const box bounds = tree->world->instances[numbers[i]].mesh->bounds;
        for (int corner = 0; corner < 8; corner++) {
            const vec3 point =
                affine_point(tree->bvh->instances[numbers[i]].world_from_object, box_corner(bounds, corner));
            cover_point(vec3_subtract(point, center), normal, extent);
        }
    }
}

static uint64_t bvh_bytes(const bvh *tree, bool with_discs) {
    return tree->node_count * (sizeof(bvh_node) + (with_discs ? CLUSTER_BYTES_PER_NODE : 0)) +
           tree->item_count * (sizeof(uint32_t) + (tree->corners ? LEAF_ROWS * sizeof(float) : 0));
}

static bool count_bytes(occluder_tree *tree, tsr_error *error) {
    const bool with_discs = tree->clusters != NULL;
    tree->bytes = tree->world->instance_count * (sizeof(instance_bvh) + sizeof(occluder)) +
                  bvh_bytes(&tree->bvh->top, with_discs);
    lookup counted = {0};
    bool done = true;
    for (size_t i = 0; done && i < tree->world->instance_count; i++) {
        const bvh *triangles = tree->bvh->instances[i].triangles;
        if (triangles && !lookup_find(&counted, hash_mix((uintptr_t)triangles))) {
            tree->bytes += bvh_bytes(triangles, with_discs);
            done = lookup_put(&counted, hash_mix((uintptr_t)triangles), triangles, error);
        }
    }
    lookup_free(&counted);
    return done;
}

// Instances of one mesh and material share theirs.
static bool make_room_for_covers(arena *memory, const world *posed, occluder *instances, tsr_error *error) {
    lookup first_users = {0};
    bool done = true;
    for (size_t i = 0; done && i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (!instances[i].clusters || placed->material->alpha == ALPHA_OPAQUE) {
            continue;
        }
        const uint64_t hash = hash_pair((uintptr_t)placed->mesh, (uintptr_t)placed->material);
        const occluder *first = lookup_find(&first_users, hash);
        instances[i].covers =
            first ? first->covers : ARENA_NEW(memory, alpha_cover, placed->mesh->primitive_count, error);
        done = instances[i].covers && (first || lookup_put(&first_users, hash, &instances[i], error));
    }
    lookup_free(&first_users);
    return done;
}

static occluder_tree *create(tsr_context *context, arena *memory, const world_bvh *hierarchy, bool with_discs,
                             tsr_error *error) {
    const world *posed = hierarchy->world;
    measuring_job job = {hierarchy, .instances = ARENA_NEW(memory, occluder, posed->instance_count, error)};
    if (job.instances && with_discs) {
        job.clusters = per_mesh_prepare(context, memory, posed,
                                        (per_mesh_maker){"mesh discs", fit_mesh_clusters, hierarchy}, error);
    }
    if (!job.instances || (with_discs && !job.clusters)) {
        return NULL;
    }
    pool_run_ranges(context->workers, posed->instance_count, INSTANCES_PER_TASK, measure_occluders, &job);

    occluder_tree tree = {.world = posed, .bvh = hierarchy, .instances = job.instances};
    if (with_discs && make_room_for_covers(memory, posed, job.instances, error)) {
        const cluster_source source = {&tree, measure_instances, cover_instances};
        tree.clusters = clusters_fit(context->workers, memory, &hierarchy->top, source, error);
    }
    return (!with_discs || tree.clusters) && count_bytes(&tree, error)
               ? arena_copy(memory, &tree, 1, sizeof tree, error)
               : NULL;
}

const occluder_tree *occluder_tree_prepare(tsr_context *context, const world *posed, bool with_discs,
                                           tsr_error *error) {
    const world_bvh *hierarchy = world_bvh_prepare(context, posed, RAYS_SEE_ALL, error);
    if (!hierarchy) {
        return NULL;
    }
    const cache_key key = {"occluders", hash_pair(hierarchy->fingerprint, with_discs)};
    cache_entry *entry = world_cache_open(context, posed, key, error);
    if (entry && !entry->value) {
        entry->value = create(context, &entry->memory, hierarchy, with_discs, error);
    }
    occluder_tree *tree =
        entry && entry->value ? arena_copy(posed->memory, entry->value, 1, sizeof *tree, error) : NULL;
    if (tree) {
        tree->world = posed;
        tree->bvh = hierarchy;
    }
    return tree;
}
