#include "ao/sight_lines.h"

#include "trace/hit.h"
#include "trace/octet.simd.h"

static const int XYZ[3] = {0, 1, 2};

// The lines in the space of one tree: the world's, or an instance's.
typedef struct sight_walk {
    const world_bvh *top;
    const bvh *tree;
    const instance *placed; // NULL in the tree of instances
    const sight_lines *lines;
    uint32_t points;              // a bit for each whose lines come near this tree
    box bounds[MAX_LANES], whole; // of each one's lines, and of all
    uint32_t *hidden;
} sight_walk;

WIDE_INLINE void bound_lines(sight_walk *walk) {
    box targets = box_empty();
    for (int i = 0; i < walk->lines->target_count; i++) {
        targets = box_include(targets, walk->lines->targets[i]);
    }
    box whole = targets;
    FOR_EACH_BIT (point, walk->points) {
        walk->bounds[point] = box_include(targets, walk->lines->points[point]);
        whole = box_include(whole, walk->lines->points[point]);
    }
    walk->whole = whole;
}

WIDE_INLINE part_vec3 corner_from(bvh_leaf leaf, int first, int corner, vec3 origin) {
    return part3_offsets(leaf_row(leaf, corner, 0) + first, leaf.count, origin);
}

// Whether alpha lets a line through all the triangles that it meets. `sides` are their corners' weights.
static bool passes_alpha(const sight_walk *walk, const uint32_t *triangles, uint32_t hits,
                         const octet_part sides[3]) {
    float weights[2][OCTET_PART];
    part_store(weights[0], sides[1] / (sides[0] + sides[1] + sides[2]));
    part_store(weights[1], sides[2] / (sides[0] + sides[1] + sides[2]));
    FOR_EACH_BIT (slot, hits) {
        if (hit_opacity(walk->placed, triangles[slot], weights[0][slot], weights[1][slot]) >= 0.5F) {
            return false;
        }
    }
    return true;
}

// `crossed` has, for each point, the triangles whose planes are between it and the target. As in
// trace_any_hit, no line passes between two that share an edge.
WIDE_INLINE void hide_target(const sight_walk *walk, bvh_leaf leaf, int first, int target,
                             const uint32_t *crossed) {
    const vec3 origin = walk->lines->targets[target];
    part_vec3 planes[3];
    for (int corner = 0; corner < 3; corner++) {
        const int from = (corner + 1) % 3;
        const int to = (corner + 2) % 3;
        planes[corner] = part3_cross(
            part3_subtract(corner_from(leaf, first, to, (vec3){0}),
                           corner_from(leaf, first, from, (vec3){0})),
            part3_add(corner_from(leaf, first, from, origin), corner_from(leaf, first, to, origin)));
    }
    FOR_EACH_BIT (point, walk->points) {
        const vec3 direction = vec3_subtract(walk->lines->points[point], origin);
        const octet_part sides[3] = {part3_dot(planes[0], direction), part3_dot(planes[1], direction),
                                     part3_dot(planes[2], direction)};
        const octet_part slack = part_abs(sides[0] + sides[1] + sides[2]) * 0x1p-16F;
        const uint32_t hits =
            crossed[point] & part_bits_less(part_splat(0), slack) &
            (part_bits_less_equal(-slack, part_min(sides[0], part_min(sides[1], sides[2]))) |
             part_bits_less_equal(part_max(sides[0], part_max(sides[1], sides[2])), slack));
        const bool passes = walk->placed->material->alpha == ALPHA_OPAQUE
                                ? hits == 0
                                : hits == 0 || passes_alpha(walk, leaf.triangles + first, hits, sides);
        walk->hidden[target] |= (uint32_t)!passes << point;
    }
}

static void test_triangles(const sight_walk *walk, bvh_leaf leaf, int first) {
    const part_boxes boxes = boxes_of_triangles(leaf, first, XYZ);
    const uint32_t near = boxes_meet(&boxes, &walk->whole) & part_in_use(leaf.count, first);
    if (near == 0) {
        return;
    }
    const part_vec3 base = corner_from(leaf, first, 0, (vec3){0});
    const part_vec3 normal = part3_cross(part3_subtract(corner_from(leaf, first, 1, (vec3){0}), base),
                                         part3_subtract(corner_from(leaf, first, 2, (vec3){0}), base));
    uint32_t in_front[MAX_LANES];
    uint32_t behind[MAX_LANES];
    uint32_t any_in_front = 0;
    uint32_t any_behind = 0;
    FOR_EACH_BIT (point, walk->points) {
        const octet_part depth =
            part3_dot_each(corner_from(leaf, first, 0, walk->lines->points[point]), normal);
        const uint32_t own = near & boxes_meet(&boxes, &walk->bounds[point]);
        any_in_front |= in_front[point] = own & part_bits_less(depth, part_splat(0));
        any_behind |= behind[point] = own & part_bits_less(part_splat(0), depth);
    }
    for (int target = 0; target < walk->lines->target_count; target++) {
        const octet_part depth =
            part3_dot_each(corner_from(leaf, first, 0, walk->lines->targets[target]), normal);
        const uint32_t not_in_front = part_bits_less_equal(part_splat(0), depth);
        const uint32_t not_behind = part_bits_less_equal(depth, part_splat(0));
        if (((any_in_front & not_in_front) | (any_behind & not_behind)) == 0) {
            continue;
        }
        uint32_t crossed[MAX_LANES];
        FOR_EACH_BIT (point, walk->points) {
            crossed[point] = (in_front[point] & not_in_front) | (behind[point] & not_behind);
        }
        hide_target(walk, leaf, first, target, crossed);
    }
}

static void visit_node(const sight_walk *walk, uint32_t index);

static void visit_instance(const sight_walk *above, const bvh_node *parent, uint32_t slot) {
    const uint32_t index = above->tree->order[parent->first[slot]];
    const instance_bvh *place = &above->top->instances[index];
    const box bounds = bvh_child_bounds(parent, (int)slot);
    sight_lines lines;
    sight_walk walk;
    walk.points = 0;
    FOR_EACH_BIT (point, place->transmittance > 0.5F ? 0 : above->points) {
        const box *own = &above->bounds[point];
        const vec3 gap = vec3_max(vec3_subtract(own->low, bounds.high), vec3_subtract(bounds.low, own->high));
        walk.points |= (uint32_t)(vec3_largest(gap) <= 0) << point;
        lines.points[point] =
            affine_direction(place->object_from_world,
                             vec3_subtract(above->lines->points[point], place->world_from_object.origin));
    }
    if (walk.points == 0) {
        return;
    }
    lines.target_count = above->lines->target_count;
    for (int i = 0; i < lines.target_count; i++) {
        lines.targets[i] =
            affine_direction(place->object_from_world,
                             vec3_subtract(above->lines->targets[i], place->world_from_object.origin));
    }
    walk.top = above->top;
    walk.tree = place->triangles;
    walk.placed = &above->top->world->instances[index];
    walk.lines = &lines;
    walk.hidden = above->hidden;
    bound_lines(&walk);
    visit_node(&walk, 0);
}

static void visit_node(const sight_walk *walk, uint32_t index) {
    const bvh_node *node = &walk->tree->nodes[index];
    uint32_t near = 0;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        const part_boxes boxes = boxes_of_children(node, first, XYZ);
        near |= (boxes_meet(&boxes, &walk->whole) & part_in_use((uint32_t)node->child_count, first)) << first;
    }
    FOR_EACH_BIT (slot, near) {
        if (node->child[slot] != 0) {
            visit_node(walk, node->child[slot]);
        } else if (walk->placed) {
            float scratch[LEAF_ROOM];
            const bvh_leaf leaf = bvh_leaf_at(walk->tree, walk->placed->mesh, node, slot, scratch);
            for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
                test_triangles(walk, leaf, first);
            }
        } else {
            visit_instance(walk, node, slot);
        }
    }
}

void KERNEL(find_hidden)(const world_bvh *tree, const sight_lines *lines, uint32_t hidden[SIGHT_TARGETS]) {
    memset(hidden, 0, SIGHT_TARGETS * sizeof *hidden);
    sight_walk walk;
    walk.top = tree;
    walk.tree = &tree->top;
    walk.placed = NULL;
    walk.lines = lines;
    walk.points = lines->points_used;
    walk.hidden = hidden;
    bound_lines(&walk);
    visit_node(&walk, 0);
}
