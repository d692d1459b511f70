#include "mesh/simplify.h"

#include "mesh/nearest.h"
#include "mesh/simplify/surface.h"

enum { MAX_ATTEMPTS = 6, LEVEL_DIVISOR = 3, MIN_LEVEL_TRIANGLES = 32 };

// The largest error is usually about this many times the root mean square that collapses are chosen by.
#define PEAK_OVER_MEAN 1.7F

simplify_options simplify_default_options(void) {
    return (simplify_options){.max_error = FLT_MAX, .max_turn = 60};
}

static uint32_t triangles_wanted(const mesh *original, simplify_options options) {
    return (uint32_t)((double)clamp_float(options.ratio, 0, 1) * mesh_triangle_count(original) + 0.5);
}

// Reduces the surface and measures it. The level has a mesh only if it is within the error allowed.
static bool make_level(const tsr_context *context, arena *memory, collapsible_mesh *shape, uint32_t target,
                       simplified_mesh *level, tsr_error *error) {
    const uint32_t before = shape->triangle_count;
    if (!surface_reduce(context, shape, target, error)) {
        return false;
    }
    *level = (simplified_mesh){NULL, surface_deviation(context, shape)};
    if (shape->triangle_count == before || level->error > shape->options.max_error) {
        return true;
    }
    level->shape = surface_to_mesh(context, memory, shape, error);
    return level->shape;
}

bool mesh_simplify(const tsr_context *context, arena *memory, const mesh *original, simplify_options options,
                   simplified_mesh *result, tsr_error *error) {
    *result = (simplified_mesh){original, 0};
    const uint32_t target = triangles_wanted(original, options);
    float mean_error = options.max_error / PEAK_OVER_MEAN;
    for (int attempt = 0; attempt < MAX_ATTEMPTS && target < mesh_triangle_count(original); attempt++) {
        arena scratch = {0};
        collapsible_mesh shape;
        simplified_mesh level = {0};
        const bool ok = surface_create(context, &scratch, original, options, mean_error, &shape, error) &&
                        make_level(context, memory, &shape, target, &level, error);
        arena_free(&scratch);
        if (level.shape) {
            *result = level;
        }
        if (!ok || level.error <= options.max_error) {
            return ok;
        }
        mean_error *= 0.8F * max_float(options.max_error / level.error, 0.25F);
    }
    return true;
}

bool mesh_build_detail_chain(const tsr_context *context, arena *memory, const mesh *original,
                             simplify_options options, detail_chain *chain, tsr_error *error) {
    *chain = (detail_chain){.level_count = 1, .levels = {{original, 0}}};
    const int fewest = max_int((int)triangles_wanted(original, options), MIN_LEVEL_TRIANGLES);
    if ((int)mesh_triangle_count(original) <= fewest) {
        return true;
    }
    arena scratch = {0};
    collapsible_mesh shape;
    bool ok = surface_create(context, &scratch, original, options, options.max_error / PEAK_OVER_MEAN, &shape,
                             error);
    while (ok && chain->level_count < MAX_DETAIL_LEVELS) {
        const int target = max_int((int)shape.triangle_count / LEVEL_DIVISOR, fewest);
        simplified_mesh level = {0};
        ok = make_level(context, memory, &shape, (uint32_t)target, &level, error);
        if (!level.shape) {
            break;
        }
        level.error = max_float(level.error, chain->levels[chain->level_count - 1].error);
        chain->levels[chain->level_count++] = level;
    }
    arena_free(&scratch);
    return ok && (chain->level_count == 1 ||
                  bvh_build_for_mesh(context->workers, memory, original, &chain->original_tree, error));
}

uint32_t detail_chain_nearest_triangle(const detail_chain *chain, vec3 point) {
    return mesh_nearest_triangle(chain->levels[0].shape, &chain->original_tree, point);
}

const mesh *detail_chain_choose(const detail_chain *chain, float max_error) {
    int level = 0;
    while (level + 1 < chain->level_count && chain->levels[level + 1].error <= max_error) {
        level++;
    }
    return chain->levels[level].shape;
}
