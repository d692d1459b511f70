#include "shade/sampling/light_tree.h"

#include "world/fingerprint.h"

#include <string.h>

enum { MAX_DEPTH = 31 };

typedef struct builder {
    emitter *emitters;
    light_node *nodes;
    int32_t node_count;
} builder;

static box bounds_of(const emitter *source) {
    const vec3 middle = source->position;
    if ((source->flags & EMITTER_SHAPE_BITS) == EMITTER_TRIANGLE) {
        return box_include(box_include((box){middle, middle}, vec3_add(middle, source->first_axis)),
                           vec3_add(middle, source->second_axis));
    }
    const vec3 reach = (source->flags & EMITTER_SHAPE_BITS) == EMITTER_SPHERE
                           ? vec3_splat(source->measure)
                           : vec3_add(vec3_abs(source->first_axis), vec3_abs(source->second_axis));
    return (box){vec3_subtract(middle, reach), vec3_add(middle, reach)};
}

static light_node summarize(const emitter *emitters, size_t count) {
    box bounds = box_empty();
    vec3 normals = vec3_splat(0);
    double power = 0;
    for (size_t i = 0; i < count; i++) {
        bounds = box_union(bounds, bounds_of(&emitters[i]));
        normals = vec3_add(normals, emitters[i].normal);
        power += (double)emitters[i].power;
    }
    light_node node = {.center = box_center(bounds),
                       .radius = vec3_length(box_size(bounds)) / 2,
                       .axis = vec3_normalize_or(normals, (vec3){0, 1, 0}),
                       .normals_cosine = 1,
                       .power = (float)power,
                       .emission_cosine = 1};
    for (const emitter *source = emitters; source < emitters + count; source++) {
        const bool is_spot = source->cone_scale > 0;
        const bool is_sphere = (source->flags & EMITTER_SHAPE_BITS) == EMITTER_SPHERE;
        const bool all_around = source->flags & EMITTER_TWO_SIDED || (is_sphere && !is_spot);
        node.normals_cosine =
            clamp_float(all_around ? -1 : vec3_dot(source->normal, node.axis), -1, node.normals_cosine);
        node.emission_cosine =
            min_float(is_spot ? -source->cone_offset / source->cone_scale : 0, node.emission_cosine);
        node.range = max_float(source->per_range_squared > 0 ? 1 / sqrtf(source->per_range_squared) : FLT_MAX,
                               node.range);
    }
    return node;
}

// Returns how many go to the front: some, but not all.
static size_t split_in_space(emitter *emitters, size_t count) {
    box centers = box_empty();
    for (size_t i = 0; i < count; i++) {
        centers = box_include(centers, box_center(bounds_of(&emitters[i])));
    }
    const vec3 size = box_size(centers);
    const int axis = size.x == vec3_largest(size) ? 0 : size.y == vec3_largest(size) ? 1 : 2;
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const emitter moved = emitters[i];
        if (vec3_component(box_center(bounds_of(&moved)), axis) < vec3_component(box_center(centers), axis)) {
            emitters[i] = emitters[front];
            emitters[front++] = moved;
        }
    }
    return front > 0 && front < count ? front : count / 2;
}

typedef struct branch {
    int32_t node;
    size_t first, count;
    int depth;
    uint32_t trail;
} branch;

// `front` emitters go to the first child, unless it is 0.
static void build_branch(builder *build, branch part, size_t front) {
    emitter *emitters = build->emitters + part.first;
    light_node *node = &build->nodes[part.node];
    *node = summarize(emitters, part.count);
    if (part.count == 1) {
        node->children = ~(int32_t)part.first;
        emitters->trail = part.trail;
        return;
    }
    if (front == 0) {
        const bool has_depth_to_spare = part.count <= (size_t)1 << (MAX_DEPTH - 1 - part.depth);
        front = has_depth_to_spare ? split_in_space(emitters, part.count) : part.count / 2;
    }
    node->children = build->node_count;
    build->node_count += 2;
    build_branch(build, (branch){node->children, part.first, front, part.depth + 1, part.trail}, 0);
    build_branch(build,
                 (branch){node->children + 1, part.first + front, part.count - front, part.depth + 1,
                          part.trail | 1U << part.depth},
                 0);
}

static bool index_emitters(arena *memory, const world *posed, light_tree *tree, tsr_error *error) {
    int32_t **by_triangle = ARENA_NEW(memory, int32_t *, posed->instance_count, error);
    bool lamps_can_be_hit = false;
    for (uint32_t i = 0; by_triangle && i < tree->emitter_count; i++) {
        const emitter *source = &tree->emitters[i];
        const emitter_shape shape = (emitter_shape)(source->flags & EMITTER_SHAPE_BITS);
        tree->has_spheres |= shape == EMITTER_SPHERE;
        tree->has_flat |= shape != EMITTER_SPHERE;
        tree->has_varying |= (source->flags & EMITTER_VARIES) != 0;
        if (shape != EMITTER_TRIANGLE) {
            lamps_can_be_hit |= source->measure > 0;
            continue;
        }
        if (!by_triangle[source->instance]) {
            const size_t count = posed->instances[source->instance].mesh->primitive_count;
            if (!(by_triangle[source->instance] = ARENA_NEW(memory, int32_t, count, error))) {
                return false;
            }
            memset(by_triangle[source->instance], -1, count * sizeof(int32_t));
        }
        by_triangle[source->instance][source->triangle] = (int32_t)i;
    }
    tree->lamps_root = lamps_can_be_hit ? tree->lamps_root : -1;
    tree->by_triangle = (const int32_t *const *)by_triangle;
    return by_triangle != NULL;
}

static light_tree *build_tree(arena *memory, const world *posed, bool with_lamps, tsr_error *error) {
    emitter_array found = {0};
    const bool has_lamps = !with_lamps || emitters_add_lamps(posed, &found, error);
    const size_t lamp_count = found.count;
    builder build = {.node_count = 1};
    const bool ready = has_lamps && emitters_add_triangles(posed, &found, error) &&
                       (build.emitters = ARENA_NEW(memory, emitter, found.count, error)) &&
                       (build.nodes = ARENA_NEW(memory, light_node, 2 * found.count, error));
    const bool has_both = lamp_count > 0 && lamp_count < found.count;
    if (ready && found.count > 0) {
        memcpy(build.emitters, found.items, found.count * sizeof(emitter));
        build_branch(&build, (branch){.count = found.count}, has_both ? lamp_count : 0);
    }
    light_tree tree = {.nodes = build.nodes,
                       .emitters = build.emitters,
                       .emitter_count = (uint32_t)found.count,
                       .lamps_root = has_both};
    ARRAY_FREE(found);
    return ready && index_emitters(memory, posed, &tree, error)
               ? arena_copy(memory, &tree, 1, sizeof tree, error)
               : NULL;
}

const light_tree *light_tree_prepare(tsr_context *context, const world *posed, bool with_lamps,
                                     tsr_error *error) {
    uint64_t fingerprint;
    if (!world_whole_fingerprint(context, posed, &fingerprint, error)) {
        return NULL;
    }
    cache_entry *entry = world_cache_open(
        context, posed, (cache_key){"light tree", hash_pair(fingerprint, with_lamps)}, error);
    if (entry && !entry->value) {
        entry->value = build_tree(&entry->memory, posed, with_lamps, error);
    }
    return entry ? entry->value : NULL;
}
