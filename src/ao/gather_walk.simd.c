// A tree is opened breadth first, with no branch on any cluster, until only discs, rods and leaves are left,
// or the frontier is long. The frontier is then taken from near to far, skipping what is hidden.
#include "ao/gather.simd.h"

#include "trace/any_hit.simd.h"
#include "trace/octet.simd.h"

enum { FRONTIER_SIZE = 64, QUEUE_SIZE = 256, DISC_LIST_SIZE = 256 };

// What waits to be drawn of one tree.
typedef struct tree_walk {
    gather *state;
    const tree_view *view;
    triangle_batch triangles;
    int disc_count;
    int32_t discs[DISC_LIST_SIZE + MAX_LANES];
} tree_walk;

// The clusters below one node that are neither discs nor out of sight.
typedef struct frontier {
    int opened, node_count, leaf_count, rod_count;
    int32_t nodes[QUEUE_SIZE + FRONTIER_SIZE + MAX_LANES]; // from `opened` on, they are still to be opened
    int32_t leaves[FRONTIER_SIZE + MAX_LANES];
    int32_t rods[FRONTIER_SIZE + MAX_LANES];
} frontier;

// A bit for each child.
typedef struct child_bits {
    uint32_t visible; // it rises above the horizon
    uint32_t whole;   // it is small enough to be a disc
} child_bits;

// How far above the horizon each child can reach: the lesser of what its box and its cylinder allow.
WIDE_INLINE octet_part greatest_height(const tree_view *view, uint32_t index, int first,
                                       octet_part center_height) {
    const bvh_node *node = &view->tree->nodes[index];
    const node_bounds *bounds = &view->clusters->bounds[index];
    const vec3 up = view->up;
    const part_vec3 top = {part_load((up.x > 0 ? node->high : node->low)[0] + first) - view->eye.x,
                           part_load((up.y > 0 ? node->high : node->low)[1] + first) - view->eye.y,
                           part_load((up.z > 0 ? node->high : node->low)[2] + first) - view->eye.z};
    const octet_part along = part3_dot(part3_offsets(bounds->normal[0] + first, BVH_WIDTH, (vec3){0}), up);
    const octet_part across = part_sqrt(part_max(vec3_dot(up, up) - along * along, part_splat(0)));
    return part_min(part3_dot(top, up), center_height + part_load(bounds->radius + first) * across +
                                            part_load(bounds->thickness + first) * part_abs(along));
}

WIDE_INLINE child_bits see_children(const gather *state, const tree_view *view, uint32_t index) {
    const node_bounds *bounds = &view->clusters->bounds[index];
    const affine *turn = &view->local_from_tree;
    child_bits seen = {0, 0};
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        const part_vec3 offset = part3_offsets(bounds->center[0] + first, BVH_WIDTH, view->eye);
        const octet_part x = part3_dot(offset, (vec3){turn->x.x, turn->y.x, turn->z.x});
        const octet_part y = part3_dot(offset, (vec3){turn->x.y, turn->y.y, turn->z.y});
        const octet_part z = part3_dot(offset, view->up);
        const octet_part distance = part_sqrt(x * x + y * y + z * z);
        const octet_part radius = part_load(bounds->radius + first) * view->most_stretch;
        const octet_part lowest = part_max(distance - radius, part_splat(0)) * state->lowest_slope;
        seen.visible |= part_bits_less(lowest, greatest_height(view, index, first, z)) << first;
        seen.whole |= (part_bits_less(radius, distance * state->request->disc_angle) &
                       part_bits_less(distance + radius, part_splat(state->reach)))
                      << first;
    }
    return seen;
}

// Of the children in `slots`, those whose boxes begin beyond the reach. They still bound the clearance.
static uint32_t beyond_reach(gather *state, const tree_view *view, const bvh_node *node, uint32_t slots) {
    float distances[BVH_WIDTH];
    uint32_t beyond = 0;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        octet_part sum = part_splat(0);
        for (int axis = 0; axis < 3; axis++) {
            const float eye = vec3_component(view->eye, axis);
            const octet_part gap =
                part_max(part_load(node->low[axis] + first) - eye, eye - part_load(node->high[axis] + first));
            const octet_part local_gap = part_max(gap, part_splat(0)) * view->least_stretch;
            sum += local_gap * local_gap;
        }
        part_store(distances + first, part_sqrt(sum));
        beyond |= part_bits_less(part_splat(state->reach), part_load(distances + first)) << first;
    }
    FOR_EACH_BIT (slot, beyond & slots) {
        state->clearance = min_float(state->clearance, distances[slot]);
    }
    return beyond;
}

WIDE_INLINE void open_node(tree_walk *walk, frontier *front, uint32_t index) {
    gather *state = walk->state;
    const tree_view *view = walk->view;
    const node_kinds kinds = view->clusters->kinds[index];
    child_bits seen = see_children(state, view, index);
    seen.visible &= kinds.children;
    if (state->request->reach < FLT_MAX) {
        seen.visible &= ~beyond_reach(state, view, &view->tree->nodes[index], seen.visible);
    }
    // Only a sheet has one side and one distance to take the light from.
    const uint32_t discs = seen.visible & seen.whole & (state->request->nearest ? kinds.sheets : ~0U);
    const uint32_t rods = seen.visible & ~discs & (state->request->nearest ? 0 : kinds.rods);
    const uint32_t rest = seen.visible & ~discs & ~rods;
    const int32_t first = (int32_t)index * BVH_WIDTH;
    walk->disc_count = octet_append(walk->discs, walk->disc_count, discs, first);
    front->node_count = octet_append(front->nodes, front->node_count, rest & ~kinds.leaves, first);
    front->leaf_count = octet_append(front->leaves, front->leaf_count, rest & kinds.leaves, first);
    if (kinds.rods != 0) {
        front->rod_count = octet_append(front->rods, front->rod_count, rods, first);
    }
    if (walk->disc_count > DISC_LIST_SIZE - BVH_WIDTH) {
        KERNEL(gather_discs)(state, view, walk->discs, walk->disc_count);
        walk->disc_count = 0;
    }
}

// 0 for a leaf.
WIDE_INLINE uint32_t node_of(const tree_view *view, int32_t number) {
    return view->tree->nodes[(uint32_t)number / BVH_WIDTH].child[(uint32_t)number % BVH_WIDTH];
}

static void settle_rods(tree_walk *walk, frontier *front) {
    const int too_near = KERNEL(gather_rods)(walk->state, walk->view, front->rods, front->rod_count);
    for (int i = 0; i < too_near; i++) {
        if (node_of(walk->view, front->rods[i]) != 0) {
            front->nodes[front->node_count++] = front->rods[i];
        } else {
            front->leaves[front->leaf_count++] = front->rods[i];
        }
    }
    front->rod_count = 0;
}

WIDE_INLINE bool can_open_more(const frontier *front) {
    const int waiting = front->node_count - front->opened;
    return (waiting > 0) & (front->node_count < QUEUE_SIZE) &
           (waiting + front->leaf_count + front->rod_count <= FRONTIER_SIZE - BVH_WIDTH);
}

// Leaves the whole frontier in its list of leaves.
static void find_frontier(tree_walk *walk, uint32_t root, frontier *front) {
    front->opened = front->node_count = front->leaf_count = front->rod_count = 0;
    for (uint32_t index = root;; index = node_of(walk->view, front->nodes[front->opened++])) {
        open_node(walk, front, index);
        if (!can_open_more(front) && front->rod_count > 0) {
            settle_rods(walk, front);
        }
        if (!can_open_more(front)) {
            break;
        }
    }
    while (front->opened < front->node_count) {
        front->leaves[front->leaf_count++] = front->nodes[front->opened++];
    }
}

// The frontier's clusters as the eye sees them.
typedef struct seen_frontier {
    int32_t low[2][FRONTIER_SIZE], high[2][FRONTIER_SIZE]; // the brackets of their directions
    float nearest[FRONTIER_SIZE];                          // no part is nearer
    uint8_t order[FRONTIER_SIZE];                          // from near to far
} seen_frontier;

WIDE_INLINE wide_float sine_from_cosine(wide_float cosine) {
    return wide_sqrt(wide_at_least(1.0F - cosine * cosine, 0));
}

// Brackets one coordinate of the directions within an angle of an axis. A sine of 1 stands for all of them.
WIDE_INLINE void bracket_cone(const gather *state, wide_float axis, wide_float sine, wide_float cosine,
                              int32_t *low, int32_t *high) {
    const wide_float spread = sine_from_cosine(axis) * sine;
    const wide_mask partial = wide_less(sine, wide_splat(1));
    find_bracket(state->directions,
                 wide_select(partial & wide_less(-cosine, axis), axis * cosine - spread, wide_splat(-1)),
                 wide_select(partial & wide_less(axis, cosine), axis * cosine + spread, wide_splat(1)), low,
                 high);
}

// A cluster's place in the order is the number of smaller keys. Their low bits make them all differ.
static void see_frontier(const tree_walk *walk, int32_t *numbers, int count, seen_frontier *seen) {
    const tree_view *view = walk->view;
    int32_t keys[FRONTIER_SIZE];
    pad_list(numbers, count);
    for (int first = 0; first < count; first += LANES) {
        wide_float sphere[4];
        gather_disc_row(view, wide_int_load(numbers + first), 0, sphere);
        const wide_vec3 center = wide3_transform_direction(
            &view->local_from_tree,
            wide3_subtract((wide_vec3){sphere[0], sphere[1], sphere[2]}, wide3_splat(view->eye)));
        const wide_float distance = wide_at_least(wide3_length(center), FLT_MIN);
        const wide_float per_distance = 1.0F / distance;
        const wide_float radius = sphere[3] * view->most_stretch;
        const wide_float sine = wide_min(radius * per_distance, wide_splat(1));
        const wide_float cosine = sine_from_cosine(sine);
        bracket_cone(walk->state, center.x * per_distance, sine, cosine, seen->low[0] + first,
                     seen->high[0] + first);
        bracket_cone(walk->state, center.y * per_distance, sine, cosine, seen->low[1] + first,
                     seen->high[1] + first);
        wide_store(seen->nearest + first, distance - radius);
        wide_int_store(keys + first, ((wide_int)distance & -FRONTIER_SIZE) | (wide_lane_numbers() + first));
    }
    for (int first = 0; first < count; first += LANES) {
        const wide_int own = wide_int_load(keys + first);
        wide_int places = wide_int_splat(0);
        for (int other = 0; other < count; other++) {
            places -= (keys[other] - own) >> 31;
        }
        for (int lane = 0; lane < min_int(LANES, count - first); lane++) {
            seen->order[places[lane]] = (uint8_t)(first + lane);
        }
    }
}

// With sightings no direction is ever closed, so what is hidden is told by distance.
static bool could_be_nearest(const gather *state, const uint32_t *candidates, float nearest) {
    FOR_EACH_RUN (first, state, candidates) {
        const wide_float known = wide_load(state->request->nearest->distance + first);
        if (bits_at(candidates, first) &
            wide_bits(wide_less(wide_splat(nearest / state->per_world_unit), known))) {
            return true;
        }
    }
    return false;
}

WIDE_INLINE bool may_show(const gather *state, const seen_frontier *seen, int i) {
    uint32_t candidates[MASK_MAX_WORDS];
    wide_int any = wide_int_splat(0);
    for (int word = 0; word < state->word_count; word += LANES) {
        const wide_int bits = load_words(state->open, word) &
                              within_bracket(state->directions, 0, seen->low[0][i], seen->high[0][i], word) &
                              within_bracket(state->directions, 1, seen->low[1][i], seen->high[1][i], word);
        wide_int_store((int32_t *)candidates + word, bits);
        any |= bits;
    }
    return state->request->nearest ? could_be_nearest(state, candidates, seen->nearest[i])
                                   : nonzero_lanes(any) != 0;
}

static void visit_instance(gather *state, const tree_view *outer, uint32_t index);

static void visit_node(tree_walk *walk, uint32_t index) {
    const tree_view *view = walk->view;
    frontier front;
    seen_frontier seen;
    find_frontier(walk, index, &front);
    see_frontier(walk, front.leaves, front.leaf_count, &seen);
    for (int place = 0; place < front.leaf_count; place++) {
        const int i = seen.order[place];
        const int32_t number = front.leaves[i];
        if (!may_show(walk->state, &seen, i)) {
            continue;
        }
        if (node_of(view, number) != 0) {
            visit_node(walk, node_of(view, number));
        } else if (view->placed) {
            KERNEL(gather_leaf)(walk->state, view, number, seen.nearest[i], &walk->triangles);
        } else {
            const uint32_t first = view->tree->nodes[number / BVH_WIDTH].first[number % BVH_WIDTH];
            visit_instance(walk->state, view, view->tree->order[first]);
        }
    }
}

// Discs come last, lest one hide the nearest triangles, which set the clearance.
static void visit_tree(gather *state, tree_view *view) {
    const affine *turn = &view->local_from_tree;
    view->up = (vec3){turn->x.z, turn->y.z, turn->z.z};
    view->face_up = (vec3){vec3_dot(turn->x, state->face_normal), vec3_dot(turn->y, state->face_normal),
                           vec3_dot(turn->z, state->face_normal)};
    tree_walk walk;
    walk.state = state;
    walk.view = view;
    walk.disc_count = walk.triangles.count = 0;
    walk.triangles.nearest = FLT_MAX;
    visit_node(&walk, 0);
    if (walk.triangles.count > 0) {
        KERNEL(gather_triangles)(state, view, &walk.triangles);
    }
    if (walk.disc_count > 0) {
        KERNEL(gather_discs)(state, view, walk.discs, walk.disc_count);
    }
}

// The directions that go through are set aside meanwhile, so glass costs less than a wall.
static void visit_glass(gather *state, tree_view *view) {
    uint32_t through[MASK_MAX_WORDS] = {0};
    for (int first = 0; first < state->directions->count; first += LANES) {
        const wide_int seeds = wide_lane_numbers() + (first + 1);
        through[first / 32] |=
            wide_bits(rays_transmitted(state->request->occluders->bvh, view->instance, seeds))
            << (first % 32);
    }
    for (int word = 0; word < state->word_count; word++) {
        through[word] &= state->open[word];
        state->open[word] &= ~through[word];
    }
    visit_tree(state, view);
    for (int word = 0; word < state->word_count; word++) {
        state->open[word] |= through[word];
    }
}

static void visit_instance(gather *state, const tree_view *outer, uint32_t index) {
    const occluder_tree *top = state->request->occluders;
    const instance_bvh *place = &top->bvh->instances[index];
    const occluder *member = &top->instances[index];
    const affine *transform = &place->world_from_object;
    tree_view view = {
        .tree = place->triangles,
        .clusters = member->clusters,
        .placed = &top->world->instances[index],
        .instance = index,
        .eye = affine_direction(place->object_from_world, vec3_subtract(outer->eye, transform->origin)),
        .local_from_tree = {affine_direction(outer->local_from_tree, transform->x),
                            affine_direction(outer->local_from_tree, transform->y),
                            affine_direction(outer->local_from_tree, transform->z), vec3_splat(0)},
        .most_stretch = member->most_stretch * state->per_world_unit,
        .least_stretch = member->least_stretch * state->per_world_unit,
        .volume_ratio = member->volume_ratio,
        .opacity = member->opacity,
        .covers = member->covers,
    };
    if (place->transmittance > 0) {
        visit_glass(state, &view);
    } else {
        visit_tree(state, &view);
    }
}

void KERNEL(gather_world)(gather *state) {
    const occluder_tree *top = state->request->occluders;
    const affine *frame = &state->request->frame;
    const float scale = state->per_world_unit;
    tree_view view = {
        .tree = &top->bvh->top,
        .clusters = top->clusters,
        .eye = frame->origin,
        .local_from_tree = {vec3_scale((vec3){frame->x.x, frame->y.x, frame->z.x}, scale),
                            vec3_scale((vec3){frame->x.y, frame->y.y, frame->z.y}, scale),
                            vec3_scale((vec3){frame->x.z, frame->y.z, frame->z.z}, scale), vec3_splat(0)},
        .most_stretch = scale,
        .least_stretch = scale,
        .opacity = 1,
    };
    visit_tree(state, &view);
}
