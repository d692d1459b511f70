#include "ao/bunnell.h"

#include "base/wide_vector.h"

enum { ROOM = BVH_WIDTH > LANES ? BVH_WIDTH : LANES };

#define LEAST_SINE 0.01F // of a disc's elevation; less is the point's own plane, give or take rounding

// A running sum for each slot of a node, so that the order of additions is the same at any lane count.
typedef struct summation {
    const bunnell_tree *tree;
    const surface_point *point;
    float blocked[ROOM], bend[3][ROOM], clearance[ROOM];
} summation;

WIDE_INLINE wide_vec3 load_vectors(const float rows[3][BVH_WIDTH], int first) {
    return (wide_vec3){wide_load(rows[0] + first), wide_load(rows[1] + first), wide_load(rows[2] + first)};
}

WIDE_INLINE void accumulate(float *sums, wide_mask lanes, wide_float term) {
    wide_store(sums, wide_load(sums) + wide_keep(lanes, term));
}

// Returns the children that are too near to be taken whole.
WIDE_INLINE uint32_t add_children(summation *sum, const bvh_node *node, const merged_discs *merged,
                                  int first) {
    const bunnell_tree *tree = sum->tree;
    const wide_vec3 offset =
        wide3_subtract(load_vectors(merged->center, first), wide3_splat(sum->point->position));
    const wide_float distance = wide3_length(offset);
    const wide_float radius = wide_load(merged->radius + first);
    const wide_float rise = wide3_dot(offset, wide3_splat(sum->point->normal));
    const wide_float height = wide_min(rise, wide3_dot(offset, wide3_splat(sum->point->face_normal)));
    const wide_mask visible = wide_first_lanes(node->child_count - first) & wide_less(-radius, height);
    const wide_mask near = wide_less(distance * tree->disc_angle, radius);
    const wide_mask raised = visible & ~near & wide_less(distance * LEAST_SINE, height);
    const wide_mask within_reach = wide_less(distance, wide_splat(tree->reach));

    const wide_vec3 toward = wide3_scale(offset, 1.0F / distance);
    wide_float shown = wide_splat(0);
    for (int side = 0; side < 2; side++) {
        shown += wide_at_least(-wide3_dot(toward, load_vectors(merged->facing[side], first)), 0) +
                 wide_load(merged->rounded[side] + first);
    }
    const wide_float units = distance * (1 / tree->unit);
    const wide_float form_factor =
        shown * (rise / distance) / (units * units * PI_F + wide_load(merged->area + first));
    accumulate(sum->blocked + first, raised & within_reach, form_factor);
    accumulate(sum->bend[0] + first, raised & within_reach, -form_factor * toward.x);
    accumulate(sum->bend[1] + first, raised & within_reach, -form_factor * toward.y);
    accumulate(sum->bend[2] + first, raised & within_reach, -form_factor * toward.z);

    const wide_mask beyond_reach = wide_less(wide_splat(tree->reach), distance - radius);
    const wide_float clearance = wide_load(sum->clearance + first);
    wide_store(sum->clearance + first, wide_select(raised | (visible & beyond_reach),
                                                   wide_min(distance - radius, clearance), clearance));
    return wide_bits(visible & near & ~beyond_reach) << first;
}

static void add_node(summation *sum, uint32_t index) {
    const bvh_node *node = &sum->tree->discs.nodes[index];
    uint32_t near = 0;
    for (int first = 0; first < node->child_count; first += LANES) {
        near |= add_children(sum, node, &sum->tree->merged[index], first);
    }
    FOR_EACH_BIT (slot, near) {
        add_node(sum, node->child[slot]); // a leaf has no radius, so is never near
    }
}

gather_result KERNEL(bunnell_sum)(const bunnell_tree *tree, const surface_point *point) {
    summation sum = {.tree = tree, .point = point};
    for (int slot = 0; slot < ROOM; slot++) {
        sum.clearance[slot] = FLT_MAX;
    }
    add_node(&sum, 0);
    gather_result result = {.clearance = FLT_MAX};
    float blocked = 0;
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        blocked += sum.blocked[slot];
        result.bend = vec3_add(result.bend, (vec3){sum.bend[0][slot], sum.bend[1][slot], sum.bend[2][slot]});
        result.clearance = min_float(result.clearance, sum.clearance[slot]);
    }
    result.open = 1 - min_float(blocked, 1);
    // Too large a sum must not turn the mean direction into the surface.
    result.bend = vec3_scale(
        result.bend, OPEN_MEAN_COSINE / max_float(-vec3_dot(result.bend, point->normal), OPEN_MEAN_COSINE));
    return result;
}
