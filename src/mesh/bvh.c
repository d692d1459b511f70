#include "mesh/bvh.h"

#include <string.h>

enum {
    BIN_COUNT = 12,
    SAMPLE_COUNT = 256,   // items that vote on a split
    COUNTED_LEAVES = 64,  // ranges of up to this many leaves are split by count
    HEURISTIC_DEPTH = 20, // and so are all below this depth, which keeps 2^32 items within BVH_MAX_DEPTH
    TRIANGLES_PER_TASK = 8192,
    ITEMS_PER_TASK = 2048,
    NODES_PER_TASK = 256,
    MOST_KEPT_CORNERS = 1 << 18, // triangles; of more, few leaves are ever opened
};

typedef struct range {
    uint32_t first, count;
} range;

typedef struct builder {
    bvh_item *items;
    uint32_t leaf_size;
    int depth;
    ARRAY(bvh_node) nodes;
    ARRAY(range) ranges; // of each node
    size_t level_start;
} builder;

// Twice the centre, which orders items just as well.
static float place_along(const bvh_item *item, int axis) {
    const float *low = &item->bounds.low.x;
    const float *high = &item->bounds.high.x;
    return low[axis] + high[axis];
}

static uint32_t sample_stride(range part) {
    return part.count / SAMPLE_COUNT + 1;
}

static box sampled_places(const bvh_item *items, range part) {
    box places = box_empty();
    for (uint32_t i = 0; i < part.count; i += sample_stride(part)) {
        const box *bounds = &items[part.first + i].bounds;
        places = box_include(places, vec3_add(bounds->low, bounds->high));
    }
    return places;
}

static int longest_axis(box bounds) {
    const vec3 size = box_size(bounds);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Moves the items placed before `limit` to the front, without branching on them, and counts them.
static uint32_t partition(bvh_item *items, uint32_t count, int axis, float limit) {
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bvh_item item = items[i];
        items[i] = items[before];
        items[before] = item;
        before += place_along(&item, axis) < limit;
    }
    return before;
}

// Quickselect: the first `wanted` items become those placed lowest.
static void select_lowest(bvh_item *items, uint32_t count, uint32_t wanted, int axis) {
    enum { MAX_ROUNDS = 64 }; // only an order made to defeat the pivots needs more; any split is valid
    for (int round = 0; round < MAX_ROUNDS && wanted > 0 && wanted < count; round++) {
        const float a = place_along(&items[0], axis);
        const float b = place_along(&items[count / 2], axis);
        const float c = place_along(&items[count - 1], axis);
        const float pivot = max_float(min_float(a, b), min_float(max_float(a, b), c));
        uint32_t before = partition(items, count, axis, pivot);
        if (before == 0) {
            before = partition(items, count, axis, pivot + fabsf(pivot) * FLT_EPSILON + FLT_MIN);
        }
        if (before == 0 || before == count) {
            return;
        }
        if (wanted < before) {
            count = before;
        } else {
            items += before;
            count -= before;
            wanted -= before;
        }
    }
}

static void add_child(bvh_node *node, range part) {
    node->first[node->child_count] = part.first;
    node->count[node->child_count++] = part.count;
}

// Into children of `capacity` items each.
static void split_by_count(bvh_item *items, range part, uint32_t capacity, bvh_node *node) {
    if (part.count <= capacity) {
        add_child(node, part);
        return;
    }
    const uint32_t front = ((part.count - 1) / capacity + 1) / 2 * capacity;
    select_lowest(items + part.first, part.count, front, longest_axis(sampled_places(items, part)));
    split_by_count(items, (range){part.first, front}, capacity, node);
    split_by_count(items, (range){part.first + front, part.count - front}, capacity, node);
}

typedef struct bin {
    box bounds;
    uint32_t count;
} bin;

static bin merge_bins(bin a, bin b) {
    return (bin){box_union(a.bounds, b.bounds), a.count + b.count};
}

static double bin_cost(bin group) {
    const vec3 size = box_size(group.bounds);
    const double x = size.x;
    const double y = size.y;
    const double z = size.z;
    return (x * y + y * z + z * x) * group.count;
}

typedef struct cut {
    double cost;
    int axis;
    float limit;
} cut;

static void try_axis(const bvh_item *items, range part, box places, int axis, cut *best) {
    const float start = vec3_component(places.low, axis);
    const float width = vec3_component(box_size(places), axis) / BIN_COUNT;
    bin bins[BIN_COUNT];
    bin after[BIN_COUNT];
    for (int i = 0; i < BIN_COUNT; i++) {
        bins[i] = (bin){box_empty(), 0};
    }
    for (uint32_t i = 0; i < part.count; i += sample_stride(part)) {
        const bvh_item *item = &items[part.first + i];
        bin *chosen = &bins[(int)clamp_float((place_along(item, axis) - start) / width, 0, BIN_COUNT - 1)];
        *chosen = merge_bins(*chosen, (bin){item->bounds, 1});
    }
    after[BIN_COUNT - 1] = bins[BIN_COUNT - 1];
    for (int i = BIN_COUNT - 2; i > 0; i--) {
        after[i] = merge_bins(bins[i], after[i + 1]);
    }
    bin before = bins[0];
    for (int i = 1; i < BIN_COUNT; before = merge_bins(before, bins[i++])) {
        if (before.count > 0 && after[i].count > 0 && bin_cost(before) + bin_cost(after[i]) < best->cost) {
            *best = (cut){bin_cost(before) + bin_cost(after[i]), axis, start + width * (float)i};
        }
    }
}

// Returns how many items go to the front: some, but not all.
static uint32_t split_by_area(bvh_item *items, range part) {
    const box places = sampled_places(items, part);
    cut best = {DBL_MAX, 0, -FLT_MAX};
    for (int axis = 0; axis < 3; axis++) {
        // Cuts across a short side would make long clusters.
        if (vec3_component(box_size(places), axis) > 0.5F * vec3_largest(box_size(places))) {
            try_axis(items, part, places, axis, &best);
        }
    }
    const uint32_t front = partition(items + part.first, part.count, best.axis, best.limit);
    return front > 0 && front < part.count ? front : part.count / 2;
}

static void split_largest_children(const builder *build, bvh_node *node) {
    while (node->child_count < BVH_WIDTH) {
        int largest = 0;
        for (int slot = 1; slot < node->child_count; slot++) {
            largest = node->count[slot] > node->count[largest] ? slot : largest;
        }
        const range part = {node->first[largest], node->count[largest]};
        if (part.count <= build->leaf_size * BVH_WIDTH) {
            return;
        }
        node->count[largest] = split_by_area(build->items, part);
        add_child(node, (range){part.first + node->count[largest], part.count - node->count[largest]});
    }
}

static void split_nodes(void *job, size_t first, size_t end) {
    const builder *build = job;
    for (size_t index = build->level_start + first; index < build->level_start + end; index++) {
        const range part = build->ranges.items[index];
        bvh_node *node = memset(&build->nodes.items[index], 0, sizeof *node);
        if (part.count > build->leaf_size * COUNTED_LEAVES && build->depth < HEURISTIC_DEPTH) {
            add_child(node, part);
            split_largest_children(build, node);
        } else if (part.count > 0) {
            uint64_t capacity = build->leaf_size;
            while (capacity * BVH_WIDTH < part.count) {
                capacity *= BVH_WIDTH;
            }
            split_by_count(build->items, part, (uint32_t)capacity, node);
        }
    }
}

// Splits the nodes that have a range but no children yet, and gives their large children ranges in turn.
static bool split_level(pool *workers, builder *build, uint32_t item_count, tsr_error *error) {
    const size_t level_end = build->ranges.count;
    if (!ARRAY_RESERVE(build->nodes, level_end, error)) {
        return false;
    }
    const size_t node_count = level_end - build->level_start;
    const size_t grain = node_count * ITEMS_PER_TASK / ((size_t)item_count + 1) + 1;
    pool_run_ranges(workers, node_count, grain, split_nodes, build);
    for (size_t index = build->level_start; index < level_end; index++) {
        bvh_node *node = &build->nodes.items[index];
        for (int slot = 0; slot < node->child_count; slot++) {
            if (node->count[slot] > build->leaf_size) {
                node->child[slot] = (uint32_t)build->ranges.count;
                if (!ARRAY_PUSH(build->ranges, ((range){node->first[slot], node->count[slot]}), error)) {
                    return false;
                }
            }
        }
    }
    build->nodes.count = build->level_start = level_end;
    build->depth++;
    return true;
}

static void set_child_bounds(bvh_node *node, int slot, box bounds) {
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][slot] = vec3_component(bounds.low, axis);
        node->high[axis][slot] = vec3_component(bounds.high, axis);
    }
}

typedef struct leaf_job {
    const bvh_item *items;
    bvh_node *nodes;
    uint32_t *order;
} leaf_job;

static void finish_leaves(void *job, size_t first, size_t end) {
    const leaf_job *leaves = job;
    for (bvh_node *node = leaves->nodes + first; node < leaves->nodes + end; node++) {
        for (int slot = 0; slot < node->child_count; slot++) {
            box bounds = box_empty();
            for (uint32_t i = 0; node->child[slot] == 0 && i < node->count[slot]; i++) {
                const bvh_item *item = &leaves->items[node->first[slot] + i];
                bounds = box_union(bounds, item->bounds);
                leaves->order[node->first[slot] + i] = item->number;
            }
            set_child_bounds(node, slot, bounds);
        }
    }
}

static void bound_branches(bvh_node *nodes, size_t count) {
    for (size_t index = count; index-- > 0;) {
        bvh_node *node = &nodes[index];
        for (int slot = 0; slot < node->child_count; slot++) {
            if (node->child[slot] != 0) {
                const bvh_node *below = &nodes[node->child[slot]];
                box bounds = box_empty();
                for (int i = 0; i < below->child_count; i++) {
                    bounds = box_union(bounds, bvh_child_bounds(below, i));
                }
                set_child_bounds(node, slot, bounds);
            }
        }
    }
}

bool bvh_build(pool *workers, arena *memory, bvh_item *items, uint32_t count, uint32_t leaf_size, bvh *tree,
               tsr_error *error) {
    builder build = {.items = items, .leaf_size = leaf_size};
    bool ok = ARRAY_PUSH(build.ranges, ((range){0, count}), error);
    while (ok && build.level_start < build.ranges.count) {
        ok = split_level(workers, &build, count, error);
    }
    leaf_job leaves = {.items = items};
    leaves.nodes =
        ok ? arena_copy(memory, build.nodes.items, build.nodes.count, sizeof(bvh_node), error) : NULL;
    leaves.order = leaves.nodes ? ARENA_NEW(memory, uint32_t, count, error) : NULL;
    if (leaves.order) {
        pool_run_ranges(workers, build.nodes.count, NODES_PER_TASK, finish_leaves, &leaves);
        bound_branches(leaves.nodes, build.nodes.count);
        *tree = (bvh){leaves.nodes, (uint32_t)build.nodes.count, leaves.order, count, NULL};
    }
    ARRAY_FREE(build.nodes);
    ARRAY_FREE(build.ranges);
    return leaves.order != NULL;
}

typedef struct triangle_job {
    const mesh *shape;
    bvh_item *items;
} triangle_job;

static void bound_triangles(void *job, size_t first, size_t end) {
    const triangle_job *triangles = job;
    for (size_t i = first; i < end; i++) {
        box bounds = box_empty();
        for (size_t corner = 0; corner < 3; corner++) {
            bounds =
                box_include(bounds, triangles->shape->positions[triangles->shape->indices[3 * i + corner]]);
        }
        triangles->items[i] = (bvh_item){bounds, (uint32_t)i};
    }
}

void bvh_fill_leaf(const mesh *shape, const uint32_t *triangles, uint32_t count, float *rows) {
    for (size_t slot = 0; slot < count; slot++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const vec3 position = shape->positions[shape->indices[3 * (size_t)triangles[slot] + corner]];
            rows[3 * corner * count + slot] = position.x;
            rows[(3 * corner + 1) * count + slot] = position.y;
            rows[(3 * corner + 2) * count + slot] = position.z;
        }
    }
}

typedef struct corner_job {
    const mesh *shape;
    const bvh *tree;
    float *corners;
} corner_job;

static void fill_leaves(void *argument, size_t first, size_t end) {
    const corner_job *job = argument;
    for (const bvh_node *node = job->tree->nodes + first; node < job->tree->nodes + end; node++) {
        for (int slot = 0; slot < node->child_count; slot++) {
            if (node->child[slot] == 0) {
                bvh_fill_leaf(job->shape, job->tree->order + node->first[slot], node->count[slot],
                              job->corners + (size_t)LEAF_ROWS * node->first[slot]);
            }
        }
    }
}

static bool keep_corners(pool *workers, arena *memory, const mesh *shape, bvh *tree, tsr_error *error) {
    corner_job job = {shape, tree, ARENA_NEW(memory, float, (size_t)LEAF_ROWS * tree->item_count, error)};
    if (job.corners) {
        pool_run_ranges(workers, tree->node_count, NODES_PER_TASK, fill_leaves, &job);
    }
    tree->corners = job.corners;
    return job.corners != NULL;
}

bool bvh_build_for_mesh(pool *workers, arena *memory, const mesh *shape, bvh *tree, tsr_error *error) {
    const uint32_t count = mesh_triangle_count(shape);
    arena scratch = {0};
    bvh_item *items = ARENA_NEW(&scratch, bvh_item, count, error);
    if (items) {
        pool_run_ranges(workers, count, TRIANGLES_PER_TASK, bound_triangles, &(triangle_job){shape, items});
    }
    const bool built = items && bvh_build(workers, memory, items, count, BVH_WIDTH, tree, error);
    arena_free(&scratch);
    return built && (count > MOST_KEPT_CORNERS || keep_corners(workers, memory, shape, tree, error));
}
