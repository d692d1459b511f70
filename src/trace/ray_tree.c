#include "trace/ray_tree.h"

enum {
    BIN_COUNT = 16,
    KEY_COUNT = 4, // items are ordered along an axis, or by size, which lifts a floor above its clutter
    MAX_VOTERS = 1 << 14, // items that are binned for one split
    HEURISTIC_DEPTH = 20, // below it ranges are halved, which keeps 2^32 items within BVH_MAX_DEPTH
    ITEMS_PER_TASK = 2048,
};

typedef float quad __attribute__((vector_size(16)));

typedef struct group {
    box bounds;
    item_range items;
} group;

typedef struct pending_node {
    group whole;
    item_range children[BVH_WIDTH];
} pending_node;

typedef struct builder {
    bvh_item *items;
    uint32_t leaf_size;
    int depth;
    ARRAY(ray_node) nodes;
    ARRAY(pending_node) level;
    ARRAY(item_range) leaves;
} builder;

static quad keys_of(const box *bounds) {
    const vec3 sum = vec3_add(bounds->low, bounds->high);
    return (quad){sum.x, sum.y, sum.z, vec3_largest(box_size(*bounds))};
}

static double half_area(box bounds) {
    const vec3 size = box_size(bounds);
    return (double)size.x * (double)size.y + (double)size.z * ((double)size.x + (double)size.y);
}

static group group_of(const bvh_item *items, uint32_t first, uint32_t count) {
    box bounds = box_empty();
    for (uint32_t i = first; i < first + count; i++) {
        bounds = box_union(bounds, items[i].bounds);
    }
    return (group){bounds, {first, count}};
}

typedef struct binning {
    quad start, scale;
    box bounds[KEY_COUNT][BIN_COUNT];
    uint32_t counts[KEY_COUNT][BIN_COUNT];
    int bin_count;
} binning;

static int bin_of(const binning *bins, quad keys, int key) {
    return (int)clamp_float((keys[key] - bins->start[key]) * bins->scale[key], 0, (float)bins->bin_count - 1);
}

static void fill_bins(const bvh_item *items, uint32_t count, binning *bins) {
    const uint32_t stride = count / MAX_VOTERS + 1;
    quad low = keys_of(&items->bounds);
    quad high = low;
    for (uint32_t i = 0; i < count; i += stride) {
        const quad keys = keys_of(&items[i].bounds);
        for (int key = 0; key < KEY_COUNT; key++) {
            low[key] = min_float(low[key], keys[key]);
            high[key] = max_float(high[key], keys[key]);
        }
    }
    bins->bin_count = count < 4 * BIN_COUNT ? BIN_COUNT / 2 : BIN_COUNT;
    bins->start = low;
    bins->scale = (float)bins->bin_count / (high - low);
    for (int key = 0; key < KEY_COUNT; key++) {
        for (int bin = 0; bin < bins->bin_count; bin++) {
            bins->bounds[key][bin] = box_empty();
            bins->counts[key][bin] = 0;
        }
    }
    for (uint32_t i = 0; i < count; i += stride) {
        const quad keys = keys_of(&items[i].bounds);
        for (int key = 0; key < KEY_COUNT; key++) {
            const int bin = bin_of(bins, keys, key);
            bins->bounds[key][bin] = box_union(bins->bounds[key][bin], items[i].bounds);
            bins->counts[key][bin]++;
        }
    }
}

typedef struct cut {
    double cost;
    int key, bin; // the first bin of the second part
} cut;

static double leaves_cost(box bounds, uint32_t count, uint32_t leaf_size) {
    const uint32_t leaves = (count + leaf_size - 1) / leaf_size;
    return count > 0 ? half_area(bounds) * leaves : HUGE_VAL;
}

static void try_key(const binning *bins, int key, uint32_t leaf_size, cut *best) {
    double after[BIN_COUNT];
    box bounds = box_empty();
    uint32_t count = 0;
    for (int bin = bins->bin_count - 1; bin > 0; bin--) {
        bounds = box_union(bounds, bins->bounds[key][bin]);
        count += bins->counts[key][bin];
        after[bin] = leaves_cost(bounds, count, leaf_size);
    }
    bounds = box_empty();
    count = 0;
    for (int bin = 1; bin < bins->bin_count; bin++) {
        bounds = box_union(bounds, bins->bounds[key][bin - 1]);
        count += bins->counts[key][bin - 1];
        const double cost = leaves_cost(bounds, count, leaf_size) + after[bin];
        if (cost < best->cost) {
            *best = (cut){cost, key, bin};
        }
    }
}

// Returns how many items go to the front: some, but not all.
static uint32_t split_by_area(bvh_item *items, uint32_t count, uint32_t leaf_size) {
    binning bins;
    fill_bins(items, count, &bins);
    cut best = {.cost = HUGE_VAL};
    for (int key = 0; key < KEY_COUNT; key++) {
        try_key(&bins, key, leaf_size, &best);
    }
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bvh_item item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += bin_of(&bins, keys_of(&item.bounds), best.key) < best.bin;
    }
    return front > 0 ? front : count / 2;
}

// The one that rays are most likely to enter, of those that are too large for a leaf; or -1.
static int next_to_split(const builder *build, const group *groups, int count) {
    int chosen = -1;
    double most = -1;
    for (int i = 0; i < count; i++) {
        const double size =
            build->depth < HEURISTIC_DEPTH ? half_area(groups[i].bounds) : groups[i].items.count;
        if (groups[i].items.count > build->leaf_size && !(size <= most)) {
            chosen = i;
            most = size;
        }
    }
    return chosen;
}

static void split_node(const builder *build, pending_node *pending, ray_node *node) {
    group groups[BVH_WIDTH] = {pending->whole};
    int count = 1;
    for (int chosen; count < BVH_WIDTH && (chosen = next_to_split(build, groups, count)) >= 0;) {
        const item_range part = groups[chosen].items;
        const uint32_t front = build->depth < HEURISTIC_DEPTH
                                   ? split_by_area(build->items + part.first, part.count, build->leaf_size)
                                   : part.count / 2;
        groups[chosen] = group_of(build->items, part.first, front);
        groups[count++] = group_of(build->items, part.first + front, part.count - front);
    }
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        const box bounds = slot < count ? groups[slot].bounds : box_empty();
        for (int axis = 0; axis < 3; axis++) {
            node->planes[axis][0][slot] = vec3_component(bounds.low, axis);
            node->planes[axis][1][slot] = vec3_component(bounds.high, axis);
        }
        node->child[slot] = RAY_LEAF;
        pending->children[slot] = groups[slot].items;
    }
}

static void split_nodes(void *job, size_t first, size_t end) {
    const builder *build = job;
    for (size_t i = first; i < end; i++) {
        split_node(build, &build->level.items[i], &build->nodes.items[build->nodes.count + i]);
    }
}

// Splits the nodes of one level, and replaces it with the next.
static bool split_level(pool *workers, builder *build, uint32_t item_count, tsr_error *error) {
    const size_t count = build->level.count;
    if (!ARRAY_RESERVE(build->nodes, build->nodes.count + count, error)) {
        return false;
    }
    pool_run_ranges(workers, count, count * ITEMS_PER_TASK / ((size_t)item_count + 1) + 1, split_nodes,
                    build);
    __typeof__(build->level) next = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ray_node *node = &build->nodes.items[build->nodes.count + i];
        for (int slot = 0; ok && slot < BVH_WIDTH; slot++) {
            const item_range part = build->level.items[i].children[slot];
            if (part.count > build->leaf_size) {
                node->child[slot] = (uint32_t)(build->nodes.count + count + next.count);
                ok = ARRAY_PUSH(next, ((pending_node){.whole = {ray_node_bounds(node, slot), part}}), error);
            } else if (part.count > 0) {
                node->child[slot] = RAY_LEAF | (uint32_t)build->leaves.count;
                ok = ARRAY_PUSH(build->leaves, part, error);
            }
        }
    }
    ARRAY_FREE(build->level);
    build->level = next;
    build->nodes.count += count;
    build->depth++;
    return ok;
}

bool ray_tree_build(pool *workers, arena *memory, arena *scratch, bvh_item *items, uint32_t count,
                    uint32_t leaf_size, ray_tree *tree, tsr_error *error) {
    builder build = {.items = items, .leaf_size = leaf_size};
    bool ok = ARRAY_PUSH(build.level, ((pending_node){.whole = group_of(items, 0, count)}), error);
    while (ok && build.level.count > 0) {
        ok = split_level(workers, &build, count, error);
    }
    *tree = (ray_tree){.node_count = (uint32_t)build.nodes.count, .leaf_count = (uint32_t)build.leaves.count};
    tree->nodes =
        ok ? arena_copy(memory, build.nodes.items, build.nodes.count, sizeof(ray_node), error) : NULL;
    tree->leaves =
        tree->nodes ? arena_copy(scratch, build.leaves.items, build.leaves.count, sizeof(item_range), error)
                    : NULL;
    ARRAY_FREE(build.nodes);
    ARRAY_FREE(build.level);
    ARRAY_FREE(build.leaves);
    return tree->leaves != NULL;
}
