#include "ao/mesh_trees.h"

#include "ao/content_hash.h"
#include "ao/numbering.h"

enum { LARGE_MESH_TRIANGLES = 20000 };

typedef struct mesh_job {
    const tsr_context *context;
    const tsr_scene *scene;
    mesh_trees *trees;
    bool (*work)(const struct mesh_job *job, mesh_tree *tree, const instance *placed, tsr_error *error);
    bool with_discs;
    bool large; // which meshes this round is for
} mesh_job;

static bool work_on_mesh(void *argument, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const mesh_job *job = argument;
    mesh_tree *tree = &job->trees->items[index];
    const instance *placed = &job->scene->instances[tree->instance];
    return (placed->mesh->primitive_count >= LARGE_MESH_TRIANGLES) != job->large ||
           job->work(job, tree, placed, error);
}

// Small meshes go side by side; large ones in turn, each on the whole pool.
static bool for_each_mesh(mesh_job job, tsr_error *error) {
    bool ok = pool_try(job.context->workers, job.trees->count, work_on_mesh, &job, error);
    job.large = true;
    for (size_t i = 0; ok && i < job.trees->count; i++) {
        ok = work_on_mesh(&job, i, 0, error);
    }
    return ok;
}

static bool share_meshes(const tsr_scene *scene, mesh_trees *trees, tsr_error *error) {
    arena scratch = {0};
    numbering numbers;
    trees->of_instance = ARENA_NEW(&trees->memory, const mesh_tree *, scene->instance_count, error);
    if (!trees->of_instance || !numbering_create(&numbers, &scratch, scene->instance_count, error)) {
        return false;
    }
    for (size_t i = 0; i < scene->instance_count; i++) {
        if (mesh_triangle_count(scene->instances[i].mesh) > 0) {
            numbering_find(&numbers, scene->instances[i].mesh);
        }
    }
    trees->items = ARENA_NEW(&trees->memory, mesh_tree, numbers.count, error);
    trees->count = trees->items ? numbers.count : 0;
    for (size_t i = scene->instance_count; trees->items && i-- > 0;) {
        if (mesh_triangle_count(scene->instances[i].mesh) > 0) {
            mesh_tree *shared = &trees->items[numbering_find(&numbers, scene->instances[i].mesh)];
            shared->instance = (uint32_t)i;
            trees->of_instance[i] = shared;
        }
    }
    arena_free(&scratch);
    return trees->items != NULL;
}

static bool hash_mesh(const mesh_job *job, mesh_tree *tree, const instance *placed, tsr_error *error) {
    return hash_triangles(job->context, placed, &tree->hash, error);
}

static int by_hash(const void *left, const void *right) {
    const uint64_t a = ((const mesh_tree *)left)->hash;
    const uint64_t b = ((const mesh_tree *)right)->hash;
    return (a > b) - (a < b);
}

// A tree has one owner, so a second mesh with the same triangles may find it gone, and builds its own.
static void inherit(mesh_trees *trees, mesh_trees *earlier) {
    qsort(earlier->items, earlier->count, sizeof *earlier->items, by_hash);
    for (mesh_tree *tree = trees->items; tree != END_OF(trees->items, trees->count); tree++) {
        mesh_tree *same = bsearch(tree, earlier->items, earlier->count, sizeof *same, by_hash);
        if (same) {
            const uint32_t first_instance = tree->instance;
            *tree = *same;
            tree->instance = first_instance;
            *same = (mesh_tree){.hash = same->hash};
        }
    }
}

bool mesh_trees_create(const tsr_context *context, const tsr_scene *scene, mesh_trees *earlier,
                       mesh_trees *trees, tsr_error *error) {
    if (!share_meshes(scene, trees, error) ||
        !for_each_mesh((mesh_job){context, scene, trees, .work = hash_mesh}, error)) {
        return false;
    }
    if (earlier) {
        inherit(trees, earlier);
    }
    return true;
}

static bool complete_mesh(const mesh_job *job, mesh_tree *tree, const instance *placed, tsr_error *error) {
    pool *workers = job->context->workers;
    if (!tree->triangles.nodes &&
        !bvh_build_for_mesh(workers, &tree->memory, placed->mesh, &tree->triangles, error)) {
        return false;
    }
    if (job->with_discs && !tree->discs) {
        tree->discs = clusters_fit(workers, &tree->memory, &tree->triangles,
                                   clusters_of_triangles(placed->mesh), &tree->whole, error);
        return tree->discs != NULL;
    }
    return true;
}

bool mesh_trees_complete(const tsr_context *context, const tsr_scene *scene, mesh_trees *trees,
                         bool with_discs, tsr_error *error) {
    return for_each_mesh((mesh_job){context, scene, trees, .work = complete_mesh, .with_discs = with_discs},
                         error);
}

void mesh_trees_free(mesh_trees *trees) {
    for (uint32_t i = 0; i < trees->count; i++) {
        arena_free(&trees->items[i].memory);
    }
    arena_free(&trees->memory);
}
