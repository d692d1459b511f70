#include "ao/trees.h"

#include "ao/content_hash.h"

#include "ao/surface.h"

#define SHELF_KEY "ao trees"

enum { INSTANCES_PER_TASK = 1024 };

typedef struct scene_trees {
    arena memory;
    uint64_t geometry_hash;
    const tsr_scene *scene;
    mesh_trees meshes;
    placement *placements;
    instance_tree occluders, casters; // each without nodes until it is wanted
} scene_trees;

static void destroy_trees(void *value) {
    scene_trees *trees = value;
    mesh_trees_free(&trees->meshes);
    arena_free(&trees->memory);
    free(trees);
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

// A mesh that is flattened along one of its axes still has area, so that axis gets a hair's length.
static affine with_thickness(affine transform) {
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

static void place_instances(void *job, size_t first, size_t end) {
    const scene_trees *trees = job;
    for (size_t i = first; i < end; i++) {
        const instance *placed = &trees->scene->instances[i];
        placement *place = &trees->placements[i];
        place->tree = trees->meshes.of_instance[i];
        place->world_from_object = with_thickness(placed->world_from_object);
        if (!place->tree || affine_determinant(place->world_from_object) == 0) {
            place->tree = NULL;
            continue;
        }
        place->object_from_world = affine_inverse(place->world_from_object);
        const affine *axes = &place->world_from_object;
        place->axis_lengths = (vec3){vec3_length(axes->x), vec3_length(axes->y), vec3_length(axes->z)};
        place->most_stretch = stretch_bound(&place->world_from_object);
        place->least_stretch = 1 / stretch_bound(&place->object_from_world);
        const bool as_last =
            i > first && place[-1].tree == place->tree && placed[-1].material == placed->material;
        place->opacity = as_last ? place[-1].opacity : surface_mean_opacity(placed);
    }
}

static scene_trees *create_trees(const tsr_context *context, const tsr_scene *scene, uint64_t hash,
                                 scene_trees *earlier, tsr_error *error) {
    scene_trees *trees = calloc(1, sizeof *trees);
    if (!trees) {
        error_set(error, "out of memory");
        return NULL;
    }
    trees->geometry_hash = hash;
    trees->scene = scene;
    trees->placements = ARENA_NEW(&trees->memory, placement, scene->instance_count, error);
    if (!trees->placements ||
        !mesh_trees_create(context, scene, earlier ? &earlier->meshes : NULL, &trees->meshes, error)) {
        destroy_trees(trees);
        return NULL;
    }
    pool_run_ranges(context->workers, scene->instance_count, INSTANCES_PER_TASK, place_instances, trees);
    trees->occluders = trees->casters =
        (instance_tree){.placements = trees->placements, .geometry_hash = hash};
    trees->casters.rays_seek_lights = true;
    return trees;
}

static scene_trees *find_trees(tsr_context *context, const tsr_scene *scene, bool with_discs,
                               tsr_error *error) {
    uint64_t hash;
    if (!hash_scene_geometry(context, scene, &hash, error)) {
        return NULL;
    }
    scene_trees *trees = shelf_find(&context->kept, SHELF_KEY);
    if (!trees || trees->geometry_hash != hash) {
        trees = create_trees(context, scene, hash, trees, error);
        trees_forget(context);
        if (!trees || !shelf_put(&context->kept, SHELF_KEY, trees, destroy_trees, error)) {
            return NULL;
        }
    }
    trees->scene = trees->occluders.scene = trees->casters.scene = scene;
    return mesh_trees_complete(context, scene, &trees->meshes, with_discs, error) ? trees : NULL;
}

// Widened by what rounding can move a point on its way into object space.
static box world_bounds(const instance_tree *tree, size_t index) {
    const box bounds =
        affine_box(tree->placements[index].world_from_object, tree->scene->instances[index].mesh->bounds);
    const vec3 margin = vec3_scale(vec3_max(vec3_abs(bounds.low), vec3_abs(bounds.high)), 0x1p-22F);
    return (box){vec3_subtract(bounds.low, margin), vec3_add(bounds.high, margin)};
}

static bool build_over_instances(pool *workers, scene_trees *trees, instance_tree *tree, tsr_error *error) {
    if (tree->instances.nodes) {
        return true;
    }
    arena scratch = {0};
    bvh_item *items = ARENA_NEW(&scratch, bvh_item, tree->scene->instance_count, error);
    uint32_t count = 0;
    for (size_t i = 0; items && i < tree->scene->instance_count; i++) {
        const instance *placed = &tree->scene->instances[i];
        if (tree->placements[i].tree && instance_occludes(placed) &&
            (tree == &trees->occluders || placed->casts_shadows)) {
            items[count++] = (bvh_item){world_bounds(tree, i), (uint32_t)i};
        }
    }
    const bool built = items && bvh_build(workers, &trees->memory, items, count, 1, &tree->instances, error);
    arena_free(&scratch);
    return built;
}

static moments measure_instances(const void *items, const uint32_t *numbers, uint32_t count) {
    const instance_tree *tree = items;
    moments sums = {0};
    for (uint32_t i = 0; i < count; i++) {
        const placement *place = &tree->placements[numbers[i]];
        sums =
            moments_merge(sums, moments_place(place->tree->whole, place->world_from_object, place->opacity));
    }
    return sums;
}

static void cover_instances(const void *items, const uint32_t *numbers, uint32_t count, vec3 center,
                            vec3 normal, vec2 *extent) {
    const instance_tree *tree = items;
    for (uint32_t i = 0; i < count; i++) {
        const box bounds = tree->scene->instances[numbers[i]].mesh->bounds;
        for (int corner = 0; corner < 8; corner++) {
            const vec3 point =
                affine_point(tree->placements[numbers[i]].world_from_object, box_corner(bounds, corner));
            cover_point(vec3_subtract(point, center), normal, extent);
        }
    }
}

const instance_tree *shadow_tree_prepare(tsr_context *context, const tsr_scene *scene, tsr_error *error) {
    scene_trees *trees = find_trees(context, scene, false, error);
    return trees && build_over_instances(context->workers, trees, &trees->casters, error) ? &trees->casters
                                                                                          : NULL;
}

const instance_tree *occluder_tree_prepare(tsr_context *context, const tsr_scene *scene, bool with_discs,
                                           tsr_error *error) {
    scene_trees *trees = find_trees(context, scene, with_discs, error);
    if (!trees || !build_over_instances(context->workers, trees, &trees->occluders, error)) {
        return NULL;
    }
    instance_tree *tree = &trees->occluders;
    if (with_discs && !tree->discs) {
        const cluster_source source = {tree, measure_instances, cover_instances};
        moments whole;
        tree->discs = clusters_fit(context->workers, &trees->memory, &tree->instances, source, &whole, error);
    }
    return !with_discs || tree->discs ? tree : NULL;
}

static uint64_t tree_bytes(const bvh *tree, const node_discs *discs) {
    return tree->node_count * (sizeof(bvh_node) + (discs ? sizeof *discs : 0)) +
           tree->item_count * sizeof(uint32_t);
}

uint64_t trees_bytes(const tsr_context *context) {
    const scene_trees *trees = shelf_find(&context->kept, SHELF_KEY);
    if (!trees) {
        return 0;
    }
    uint64_t bytes = trees->scene->instance_count * sizeof(placement) +
                     tree_bytes(&trees->occluders.instances, trees->occluders.discs);
    for (uint32_t i = 0; i < trees->meshes.count; i++) {
        bytes += tree_bytes(&trees->meshes.items[i].triangles, trees->meshes.items[i].discs);
    }
    return bytes;
}

void trees_forget(tsr_context *context) {
    shelf_remove(&context->kept, SHELF_KEY);
}
