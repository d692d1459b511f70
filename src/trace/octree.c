#include "trace/octree.h"

// Deeper cells are split by count, which keeps 2^32 items within BVH_MAX_DEPTH.
enum { SPATIAL_DEPTH = BVH_MAX_DEPTH - 12 };

typedef struct octree_builder {
    bvh_item *items;
    ARRAY(bvh_node) nodes;
} octree_builder;

static vec3 cell_of(vec3 point, float side) {
    return (vec3){floorf(point.x / side), floorf(point.y / side), floorf(point.z / side)};
}

// Where the smallest cell that holds these points divides. Each axis has the plane at or below their highest.
static vec3 dividing_planes(box points) {
    float side = power_of_two_above(vec3_largest(vec3_max(vec3_abs(points.low), vec3_abs(points.high))));
    for (int halvings = 0; halvings < 64 && side > FLT_MIN; halvings++) {
        if (vec3_largest(vec3_subtract(cell_of(points.high, side), cell_of(points.low, side))) > 0) {
            break;
        }
        side /= 2;
    }
    return vec3_scale(cell_of(points.high, side), side);
}

static uint32_t move_lower_to_front(bvh_item *items, uint32_t count, int axis, float plane) {
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bvh_item item = items[i];
        items[i] = items[lower];
        items[lower] = item;
        lower += vec3_component(box_center(item.bounds), axis) < plane;
    }
    return lower;
}

static void add_child(bvh_node *node, uint32_t first, uint32_t count) {
    if (count > 0) {
        node->first[node->child_count] = first;
        node->count[node->child_count++] = count;
    }
}

static void split_into_octants(bvh_item *items, uint32_t first, uint32_t count, vec3 planes, int axis,
                               bvh_node *node) {
    if (axis == 3) {
        add_child(node, first, count);
        return;
    }
    const uint32_t lower = move_lower_to_front(items + first, count, axis, vec3_component(planes, axis));
    split_into_octants(items, first, lower, planes, axis + 1, node);
    split_into_octants(items, first + lower, count - lower, planes, axis + 1, node);
}

static bvh_node split(bvh_item *items, uint32_t first, uint32_t count, int depth) {
    bvh_node node = {0};
    if (count > 2 && depth < SPATIAL_DEPTH) {
        box centers = box_empty();
        for (uint32_t i = first; i < first + count; i++) {
            centers = box_include(centers, box_center(items[i].bounds));
        }
        split_into_octants(items, first, count, dividing_planes(centers), 0, &node);
    }
    if (node.child_count < 2) {
        node.child_count = 0;
        const uint32_t share = (count + BVH_WIDTH - 1) / BVH_WIDTH;
        for (uint32_t taken = 0; taken < count; taken += share) {
            add_child(&node, first + taken, count - taken < share ? count - taken : share);
        }
    }
    return node;
}

// Appends the node and all below it, and grows `bounds` to hold them.
static bool add_node(octree_builder *build, bvh_node node, int depth, box *bounds, tsr_error *error) {
    const size_t index = build->nodes.count;
    if (!ARRAY_PUSH(build->nodes, node, error)) {
        return false;
    }
    for (int slot = 0; slot < node.child_count; slot++) {
        box child = build->items[node.first[slot]].bounds;
        if (node.count[slot] > 1) {
            node.child[slot] = (uint32_t)build->nodes.count;
            const bvh_node below = split(build->items, node.first[slot], node.count[slot], depth + 1);
            if (!add_node(build, below, depth + 1, &child, error)) {
                return false;
            }
        }
        for (int axis = 0; axis < 3; axis++) {
            node.low[axis][slot] = vec3_component(child.low, axis);
            node.high[axis][slot] = vec3_component(child.high, axis);
        }
        *bounds = box_union(*bounds, child);
    }
    build->nodes.items[index] = node;
    return true;
}

bool octree_build(arena *memory, bvh_item *items, uint32_t count, bvh *tree, tsr_error *error) {
    octree_builder build = {.items = items};
    box bounds = box_empty();
    const bvh_node *nodes =
        add_node(&build, split(items, 0, count, 0), 0, &bounds, error)
            ? arena_copy(memory, build.nodes.items, build.nodes.count, sizeof *nodes, error)
            : NULL;
    uint32_t *order = nodes ? ARENA_NEW(memory, uint32_t, count, error) : NULL;
    for (uint32_t i = 0; order && i < count; i++) {
        order[i] = items[i].number;
    }
    *tree = (bvh){nodes, (uint32_t)build.nodes.count, order, count, NULL};
    ARRAY_FREE(build.nodes);
    return order != NULL;
}
