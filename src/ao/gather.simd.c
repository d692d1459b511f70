#include "ao/gather.simd.h"

#include "trace/any_hit.simd.h"

// Rectangles on a curved surface stand out of its outline, so a cluster that is not flat gives up some area.
#define ROUNDED_SIZE 0.96F
#define SQUARE_OF_EQUAL_AREA 0.8862F // half its side, for the unit circle

#define SMALL_ANGLE 0.3F // a cluster under this is near enough to a point to set the clearance
#define FIXED_POINT 4096.0F

// A node's children as the eye sees them, in local space.
typedef struct seen_children {
    float distance[SLOT_ROOM], radius[SLOT_ROOM];
    float nearest[SLOT_ROOM]; // no part is nearer
    int32_t steps[3][2]
                 [SLOT_ROOM]; // on each axis, the two masks that bracket its directions, as offsets in words
    plane_masks sides[4];     // of a rectangle with the area of the disc's outline
    uint32_t visible;         // a bit for each child that rises above the horizon within reach,
    uint32_t whole;           // and for each that is taken as a disc
} seen_children;

WIDE_INLINE wide_vec3 load_vectors(const float rows[3][BVH_WIDTH], int first) {
    return (wide_vec3){wide_load(rows[0] + first), wide_load(rows[1] + first), wide_load(rows[2] + first)};
}

// How far above the horizon each child can reach: the lesser of what its box and its cylinder allow.
WIDE_INLINE wide_float greatest_height(const tree_view *view, const node_discs *discs, int first,
                                       wide_vec3 low, wide_vec3 high, wide_float center_height) {
    const vec3 up = {view->local_from_tree.x.z, view->local_from_tree.y.z, view->local_from_tree.z.z};
    const wide_float of_box = (up.x > 0 ? high.x : low.x) * up.x + (up.y > 0 ? high.y : low.y) * up.y +
                              (up.z > 0 ? high.z : low.z) * up.z;
    const wide_float along = wide3_dot(load_vectors(discs->normal, first), wide3_splat(up));
    const wide_float across = wide_sqrt(wide_at_least(vec3_dot(up, up) - along * along, 0));
    return wide_min(of_box, center_height + wide_load(discs->radius + first) * across +
                                wide_load(discs->thickness + first) * wide_abs(along));
}

WIDE_INLINE wide_float distance_to_box(wide_vec3 low, wide_vec3 high) {
    return wide3_length((wide_vec3){wide_at_least(wide_max(low.x, -high.x), 0),
                                    wide_at_least(wide_max(low.y, -high.y), 0),
                                    wide_at_least(wide_max(low.z, -high.z), 0)});
}

// Brackets one coordinate of the directions within an angle of an axis. A sine of 1 stands for all of them.
WIDE_INLINE void bracket(const gather *state, wide_float axis, wide_float sine, wide_float cosine,
                         wide_float ceiling, int32_t steps[2][SLOT_ROOM], int first) {
    const wide_float spread = sine_from_cosine(axis) * sine;
    const wide_mask partial = wide_less(sine, wide_splat(1));
    const wide_float low =
        wide_select(partial & wide_less(-cosine, axis), axis * cosine - spread, wide_splat(-1));
    const wide_float high =
        wide_select(partial & wide_less(axis, cosine), axis * cosine + spread, wide_splat(1));
    const float half = DIRECTION_STEPS / 2.0F;
    const float words = (float)state->directions->word_count;
    const wide_int low_step = wide_floor_int(wide_clamp(low * half + half, 0, DIRECTION_STEPS));
    const wide_int high_step =
        wide_floor_int(wide_clamp(wide_min(high, ceiling) * half + (half + 1), 0, DIRECTION_STEPS));
    wide_int_store(steps[0] + first, wide_nearest_int(wide_from_int(low_step) * words));
    wide_int_store(steps[1] + first, wide_nearest_int(wide_from_int(high_step) * words));
}

WIDE_INLINE wide_vec3 to_tree_axes(const affine *local_from_tree, wide_vec3 v) {
    return (wide_vec3){wide3_dot(v, wide3_splat(local_from_tree->x)),
                       wide3_dot(v, wide3_splat(local_from_tree->y)),
                       wide3_dot(v, wide3_splat(local_from_tree->z))};
}

WIDE_INLINE wide_vec3 times_shape(const node_discs *discs, int first, wide_vec3 v) {
    const wide_float xy = wide_load(discs->shape[XY] + first);
    const wide_float xz = wide_load(discs->shape[XZ] + first);
    const wide_float yz = wide_load(discs->shape[YZ] + first);
    return (wide_vec3){wide_load(discs->shape[XX] + first) * v.x + xy * v.y + xz * v.z,
                       xy * v.x + wide_load(discs->shape[YY] + first) * v.y + yz * v.z,
                       xz * v.x + yz * v.y + wide_load(discs->shape[ZZ] + first) * v.z};
}

// Projects each disc along `axis`, and finds the outline's own axes: the eigenvectors of a 2 by 2
// matrix. `scale` is the disc's radius in the tree's units, over its local distance.
WIDE_INLINE void project_discs(const gather *state, const tree_view *view, const node_discs *discs, int first,
                               wide_vec3 axis, wide_float scale, seen_children *seen) {
    const wide_vec3 level = wide3_normalize((wide_vec3){-axis.y, axis.x + 0x1p-30F, wide_splat(0)});
    const wide_vec3 rising = wide3_cross(axis, level);
    const wide_vec3 u = wide3_scale(to_tree_axes(&view->local_from_tree, level), scale);
    const wide_vec3 v = wide3_scale(to_tree_axes(&view->local_from_tree, rising), scale);
    const wide_vec3 shaped_u = times_shape(discs, first, u);
    const wide_float uu = wide3_dot(shaped_u, u);
    const wide_float uv = wide3_dot(shaped_u, v);
    const wide_float vv = wide3_dot(times_shape(discs, first, v), v);
    const wide_float half_difference = (uu - vv) * 0.5F;
    const wide_float root = wide_sqrt(half_difference * half_difference + uv * uv);
    const wide_mask level_is_longer = wide_is_positive(half_difference);
    const wide_float major = wide_abs(half_difference) + root + 0x1p-40F;
    const wide_float along_level = wide_select(level_is_longer, major, uv);
    const wide_float along_rising = wide_select(level_is_longer, uv, major);
    const wide_vec3 across[2] = {wide3_add_scaled(wide3_scale(level, along_level), rising, along_rising),
                                 wide3_add_scaled(wide3_scale(rising, along_level), level, -along_rising)};
    const wide_float squared_length = major * major + uv * uv;
    const wide_float squared_semi_axes[2] = {(uu + vv) * 0.5F + root,
                                             wide_at_least((uu + vv) * 0.5F - root, 0)};
    for (size_t i = 0; i < 2; i++) {
        const wide_vec3 inward = wide3_scale(axis, wide_sqrt(squared_semi_axes[i] * squared_length));
        find_planes(state->table, wide3_add(inward, across[i]), first, &seen->sides[2 * i]);
        find_planes(state->table, wide3_subtract(inward, across[i]), first, &seen->sides[2 * i + 1]);
    }
}

WIDE_INLINE void choose_discs(const gather *state, const tree_view *view, const node_discs *discs, int first,
                              wide_vec3 axis, uint32_t lanes, seen_children *seen) {
    const wide_float distance = wide_load(seen->distance + first);
    const wide_float radius = wide_load(seen->radius + first);
    const wide_mask is_sheet = wide_int_less(wide_int_splat(0), wide_int_load(discs->is_sheet + first));
    lanes &= wide_bits(wide_less(distance + radius, wide_splat(state->reach)));
    uint32_t whole = lanes & wide_bits(wide_less(radius, distance * state->request->disc_angle));
    if (state->request->nearest) {
        whole &= wide_bits(is_sheet); // any other cluster has no one side to take the light from
    }
    if (whole != 0) {
        const wide_float size = wide_select(is_sheet, wide_splat(1), wide_splat(ROUNDED_SIZE)) *
                                (SQUARE_OF_EQUAL_AREA * sqrtf(view->opacity));
        project_discs(state, view, discs, first, axis, size * wide_load(discs->radius + first) / distance,
                      seen);
    }
    seen->whole |= whole << first;
}

WIDE_INLINE void see_children(gather *state, const tree_view *view, uint32_t index, int first,
                              seen_children *seen) {
    const bvh_node *node = &view->tree->nodes[index];
    const node_discs *discs = &view->discs[index];
    const wide_vec3 eye = wide3_splat(view->eye);
    const wide_vec3 low = wide3_subtract(load_vectors(node->low, first), eye);
    const wide_vec3 high = wide3_subtract(load_vectors(node->high, first), eye);
    const wide_vec3 center = wide3_transform_direction(
        &view->local_from_tree, wide3_subtract(load_vectors(discs->center, first), eye));
    const wide_float height = greatest_height(view, discs, first, low, high, center.z);
    uint32_t lanes = wide_bits(wide_first_lanes(node->child_count - first) & wide_is_positive(height));
    if (lanes == 0) {
        return;
    }
    const wide_float distance = wide3_length(center);
    const wide_float radius = wide_load(discs->radius + first) * view->most_stretch;
    const wide_float nearest = wide_max(distance - radius, distance_to_box(low, high) * view->least_stretch);
    const wide_mask beyond_reach = wide_less(wide_splat(state->reach), nearest);
    const wide_float rise = wide_min(center.z, wide3_dot(center, wide3_splat(state->face_normal)));
    const wide_mask small =
        wide_less(radius, distance * SMALL_ANGLE) & wide_less(distance * (NOTICED_SLOPE / 2), rise);
    FOR_EACH_BIT (
        lane, lanes & wide_bits((small | beyond_reach) & wide_less(nearest, wide_splat(state->clearance)))) {
        state->clearance = min_float(state->clearance, nearest[lane]);
    }
    lanes &= ~wide_bits(beyond_reach);

    const wide_float per_distance = 1.0F / distance;
    const wide_vec3 axis = wide3_scale(center, per_distance);
    wide_store(seen->distance + first, distance);
    wide_store(seen->radius + first, radius);
    wide_store(seen->nearest + first, nearest);
    seen->visible |= lanes << first;
    choose_discs(state, view, discs, first, axis, lanes, seen);
    if ((lanes << first & ~seen->whole) != 0) {
        const wide_float sine = wide_min(radius * per_distance, wide_splat(1));
        const wide_float cosine = sine_from_cosine(sine);
        bracket(state, axis.x, sine, cosine, wide_splat(1), seen->steps[0], first);
        bracket(state, axis.y, sine, cosine, wide_splat(1), seen->steps[1], first);
        bracket(state, axis.z, sine, cosine, height / wide_at_least(nearest, FLT_MIN), seen->steps[2], first);
    }
}

// Takes in hand the open directions that a child may cover, and tells whether there are any.
WIDE_INLINE bool take_in_hand(gather *state, const seen_children *seen, uint32_t slot) {
    wide_int any = wide_int_splat(0);
    for (int word = 0; word < state->word_count; word += LANES) {
        wide_int bits = load_words(state->open, word);
        for (int axis = 0; axis < 3; axis++) {
            const uint32_t *masks = state->directions->below[axis] + word;
            bits &= load_words(masks, seen->steps[axis][1][slot]) &
                    ~load_words(masks, seen->steps[axis][0][slot]);
        }
        wide_int_store((int32_t *)state->in_hand + word, bits);
        any |= bits;
    }
    return nonzero_lanes(any) != 0;
}

WIDE_INLINE wide_int under_disc(const gather *state, const seen_children *seen, uint32_t slot, int word) {
    return in_front_of(state->table, &seen->sides[0], slot, word) &
           in_front_of(state->table, &seen->sides[1], slot, word) &
           in_front_of(state->table, &seen->sides[2], slot, word) &
           in_front_of(state->table, &seen->sides[3], slot, word);
}

WIDE_INLINE void draw_discs(gather *state, const seen_children *seen) {
    FOR_EACH_BIT (slot, seen->whole) {
        for (int word = 0; word < state->word_count; word += LANES) {
            close_words(state, word, under_disc(state, seen, slot, word));
        }
    }
}

static void sight_discs(gather *state, const tree_view *view, const bvh_node *node,
                        const seen_children *seen) {
    FOR_EACH_BIT (slot, seen->whole) {
        const uint32_t triangle = view->tree->order[node->first[slot] + node->count[slot] / 2];
        for (int word = 0; word < state->word_count; word += LANES) {
            const wide_int hits = under_disc(state, seen, slot, word) & load_words(state->open, word);
            FOR_EACH_BIT (lane, nonzero_lanes(hits)) {
                FOR_EACH_BIT (bit, (uint32_t)hits[lane]) {
                    note_sighting(state, 32 * (word + (int)lane) + (int)bit, seen->distance[slot],
                                  view->instance, triangle);
                }
            }
        }
    }
}

// With sightings no direction is ever closed, so what is hidden is told by distance.
static bool could_be_nearest(gather *state, const seen_children *seen, uint32_t slot) {
    const wide_float nearest = wide_splat(seen->nearest[slot] / state->per_world_unit);
    list_blocks(state);
    for (int block = 0; block < state->block_count; block++) {
        const wide_float known = wide_load(state->request->nearest->distance + state->block_first[block]);
        if (state->block_bits[block] & wide_bits(wide_less(nearest, known))) {
            return true;
        }
    }
    return false;
}

// Returns how many children are in `slots`.
WIDE_INLINE int sort_by_distance(const seen_children *seen, uint32_t children, uint32_t slots[BVH_WIDTH]) {
    int count = 0;
    FOR_EACH_BIT (slot, children) {
        int place = count++;
        for (; place > 0 && seen->distance[slots[place - 1]] > seen->distance[slot]; place--) {
            slots[place] = slots[place - 1];
        }
        slots[place] = slot;
    }
    return count;
}

static void visit_node(gather *state, const tree_view *view, uint32_t index);

// The directions that go through are set aside meanwhile, so glass costs less than a wall.
static void visit_glass(gather *state, const tree_view *view) {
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
    visit_node(state, view, 0);
    for (int word = 0; word < state->word_count; word++) {
        state->open[word] |= through[word];
    }
}

static void visit_instance(gather *state, const tree_view *outer, uint32_t index) {
    const occluder_tree *top = state->request->occluders;
    const instance_bvh *place = &top->bvh->instances[index];
    const occluder *member = &top->instances[index];
    const affine *transform = &place->world_from_object;
    const tree_view view = {
        .tree = place->triangles,
        .discs = member->discs->nodes,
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
    };
    if (place->transmittance > 0) {
        visit_glass(state, &view);
    } else {
        visit_node(state, &view, 0);
    }
}

static void open_child(gather *state, const tree_view *view, const bvh_node *node, const seen_children *seen,
                       uint32_t slot) {
    if (!take_in_hand(state, seen, slot) ||
        (state->request->nearest && !could_be_nearest(state, seen, slot))) {
        return;
    }
    const uint32_t *items = view->tree->order + node->first[slot];
    if (node->child[slot] != 0) {
        visit_node(state, view, node->child[slot]);
    } else if (view->placed) {
        KERNEL(gather_triangles)(state, view, items, (int)node->count[slot]);
    } else {
        visit_instance(state, view, items[0]);
    }
}

// Discs come first and then the nearest children, so that as much as possible is found hidden.
static void visit_node(gather *state, const tree_view *view, uint32_t index) {
    const bvh_node *node = &view->tree->nodes[index];
    seen_children seen;
    seen.visible = seen.whole = 0;
    for (int first = 0; first < node->child_count; first += LANES) {
        see_children(state, view, index, first, &seen);
    }

    if (state->request->nearest) {
        sight_discs(state, view, node, &seen);
    } else {
        draw_discs(state, &seen);
    }
    uint32_t slots[BVH_WIDTH];
    const int count = sort_by_distance(&seen, seen.visible & ~seen.whole, slots);
    for (int i = 0; i < count; i++) {
        open_child(state, view, node, &seen, slots[i]);
    }
}

// The directions that count. The room past the last holds zeros, which this leaves out too.
WIDE_INLINE uint32_t above_face(const gather *state, wide_vec3 directions) {
    return wide_bits(wide_is_positive(wide3_dot(directions, wide3_splat(state->face_normal))));
}

// Sums are over the blocked directions, so that an open point has no noise at all.
static gather_result summarize(const gather *state, const uint32_t *counted) {
    const sightings *nearest = state->request->nearest;
    wide_int sums[5] = {0};
    int counted_total = 0;
    int blocked_total = 0;
    for (int first = 0; first < state->directions->count; first += LANES) {
        const uint32_t lanes = counted[first / 32] >> (first % 32) & ALL_LANE_BITS;
        const uint32_t blocked =
            lanes & (nearest ? wide_bits(wide_less(wide_load(nearest->distance + first), wide_splat(FLT_MAX)))
                             : ~(state->open[first / 32] >> (first % 32)));
        counted_total += __builtin_popcount(lanes);
        if (blocked != 0) {
            const wide_vec3 d = directions_at(state->directions, first);
            const wide_float weight = wide_keep(wide_mask_from_bits(blocked), wide_splat(FIXED_POINT));
            const wide_float per_cosine = weight / wide_at_least(d.z, 0.125F);
            sums[0] += wide_nearest_int(d.x * weight);
            sums[1] += wide_nearest_int(d.y * weight);
            sums[2] += wide_nearest_int(d.z * weight);
            sums[3] += wide_nearest_int(d.x * per_cosine);
            sums[4] += wide_nearest_int(d.y * per_cosine);
            blocked_total += __builtin_popcount(blocked);
        }
    }
    const float scale = -1 / (FIXED_POINT * (float)state->directions->count);
    const vec3 bent = {(float)sum_lanes(sums[0]) * scale, (float)sum_lanes(sums[1]) * scale,
                       (float)sum_lanes(sums[2]) * scale};
    const vec3 gradient = {(float)sum_lanes(sums[3]) * scale, (float)sum_lanes(sums[4]) * scale, 0};
    return (gather_result){
        .open = 1 - (float)blocked_total / (float)max_int(counted_total, 1),
        .clearance = state->clearance / state->per_world_unit,
        .gradient = affine_direction(state->request->frame, gradient),
        .bend = affine_direction(state->request->frame, bent),
    };
}

gather_result KERNEL(gather_occlusion)(const gather_request *request) {
    enum { FAR = 1024 }; // local units: beyond any scene
    const occluder_tree *top = request->occluders;
    const affine *frame = &request->frame;
    const float scale = 1 / world_unit(top->world);
    const affine rotation = {{frame->x.x, frame->y.x, frame->z.x},
                             {frame->x.y, frame->y.y, frame->z.y},
                             {frame->x.z, frame->y.z, frame->z.z},
                             vec3_splat(0)};
    gather state;
    state.request = request;
    state.table = request->table;
    state.directions = &request->table->directions;
    state.word_count = (state.directions->count + 31) / 32;
    state.per_world_unit = scale;
    state.face_normal = affine_direction(rotation, request->face_normal);
    state.reach = min_float(request->reach * scale, FAR);
    state.clearance = FAR;

    uint32_t counted[MASK_MAX_WORDS];
    const size_t mask_size = (size_t)state.directions->word_count * sizeof *counted;
    memset(counted, 0, mask_size);
    for (int first = 0; first < state.directions->count; first += LANES) {
        counted[first / 32] |= above_face(&state, directions_at(state.directions, first)) << (first % 32);
        if (request->nearest) {
            wide_store(request->nearest->distance + first, wide_splat(FLT_MAX));
        }
    }
    memcpy(state.open, counted, mask_size);

    const tree_view outer = {
        .tree = &top->bvh->top,
        .discs = top->discs,
        .eye = frame->origin,
        .local_from_tree = {vec3_scale(rotation.x, scale), vec3_scale(rotation.y, scale),
                            vec3_scale(rotation.z, scale), vec3_splat(0)},
        .most_stretch = scale,
        .least_stretch = scale,
        .opacity = 1,
    };
    visit_node(&state, &outer, 0);
    return summarize(&state, counted);
}
