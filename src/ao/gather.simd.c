#include "ao/gather.simd.h"

// A sheet's disc has the sheet's area, but neighbouring discs overlap and leave gaps. So a sheet that is
// taken whole is enlarged, and a nearer one first blocks only its middle and is opened if directions remain.
#define SHEET_SIZE 1.1F
#define CORE_SIZE 0.8F
#define CORE_ANGLE 0.35F

#define SMALL_ANGLE 0.3F // a cluster under this is near enough to a point to set the clearance
#define FIXED_POINT 4096.0F

enum { ROOM = BVH_WIDTH > LANES ? BVH_WIDTH : LANES };

// A node's children as the eye sees them, in local space.
typedef struct seen_children {
    float distance[ROOM], radius[ROOM];
    float nearest[ROOM];       // no part is nearer
    int32_t steps[3][2][ROOM]; // on each axis, the two masks that bracket its directions, as offsets in words
    float ellipse[2][3]
                 [ROOM]; // a direction meets the disc if its products with these are within the unit circle
    uint32_t visible;    // a bit for each child that rises above the horizon within reach,
    uint32_t whole;      // for each that is taken as a disc,
    uint32_t cored;      // and for each whose middle is, before it is opened
} seen_children;

WIDE_INLINE wide_vec3 load_vectors(const float rows[3][BVH_WIDTH], int first) {
    return (wide_vec3){wide_load(rows[0] + first), wide_load(rows[1] + first), wide_load(rows[2] + first)};
}

WIDE_INLINE wide_float sine_from_cosine(wide_float cosine) {
    return wide_sqrt(wide_at_least(1.0F - cosine * cosine, 0));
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
                         wide_float ceiling, int32_t steps[2][ROOM], int first) {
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

// Projects each disc along `axis`, and finds the map that makes its outline the unit circle (Cholesky).
// `scale` is the disc's radius in the tree's units, over its local distance.
WIDE_INLINE void project_discs(const tree_view *view, const node_discs *discs, int first, wide_vec3 axis,
                               wide_float scale, seen_children *seen) {
    const wide_vec3 level = wide3_normalize((wide_vec3){-axis.y, axis.x + 0x1p-30F, wide_splat(0)});
    const wide_vec3 rising = wide3_cross(axis, level);
    const wide_vec3 u = wide3_scale(to_tree_axes(&view->local_from_tree, level), scale);
    const wide_vec3 v = wide3_scale(to_tree_axes(&view->local_from_tree, rising), scale);
    const wide_vec3 shaped_u = times_shape(discs, first, u);
    const wide_float uu = wide_at_least(wide3_dot(shaped_u, u), 0x1p-40F);
    const wide_float uv = wide3_dot(shaped_u, v);
    const wide_float shear = uv / uu;
    const wide_float vv = wide_at_least(wide3_dot(times_shape(discs, first, v), v) - shear * uv, 0x1p-40F);
    const wide_vec3 rows[2] = {wide3_scale(level, 1.0F / wide_sqrt(uu)),
                               wide3_scale(wide3_add_scaled(rising, level, -shear), 1.0F / wide_sqrt(vv))};
    for (int row = 0; row < 2; row++) {
        wide_store(seen->ellipse[row][0] + first, rows[row].x);
        wide_store(seen->ellipse[row][1] + first, rows[row].y);
        wide_store(seen->ellipse[row][2] + first, rows[row].z);
    }
}

WIDE_INLINE void choose_discs(const gather *state, const tree_view *view, const node_discs *discs, int first,
                              wide_vec3 axis, uint32_t lanes, seen_children *seen) {
    const wide_float distance = wide_load(seen->distance + first);
    const wide_float radius = wide_load(seen->radius + first);
    const wide_mask is_sheet = wide_int_less(wide_int_splat(0), wide_int_load(discs->is_sheet + first));
    lanes &= wide_bits(wide_less(distance + radius, wide_splat(state->reach)));
    uint32_t whole = lanes & wide_bits(wide_less(radius, distance * state->request->disc_angle));
    uint32_t cored = lanes & ~whole & wide_bits(is_sheet & wide_less(radius, distance * CORE_ANGLE));
    if (state->request->nearest) {
        whole &= wide_bits(is_sheet); // any other cluster has no one side to take the light from
    }
    if (state->request->nearest || view->opacity < 1) {
        cored = 0;
    }
    if ((whole | cored) != 0) {
        const wide_float sheet_size =
            wide_select(wide_mask_from_bits(whole), wide_splat(view->opacity < 1 ? 1 : SHEET_SIZE),
                        wide_splat(CORE_SIZE));
        const wide_float size = wide_select(is_sheet, sheet_size, wide_splat(1)) * sqrtf(view->opacity);
        project_discs(view, discs, first, axis, size * wide_load(discs->radius + first) / distance, seen);
    }
    seen->whole |= whole << first;
    seen->cored |= cored << first;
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
    const wide_float sine = wide_min(radius * per_distance, wide_splat(1));
    const wide_float cosine = sine_from_cosine(sine);
    bracket(state, axis.x, sine, cosine, wide_splat(1), seen->steps[0], first);
    bracket(state, axis.y, sine, cosine, wide_splat(1), seen->steps[1], first);
    bracket(state, axis.z, sine, cosine, height / wide_at_least(nearest, FLT_MIN), seen->steps[2], first);
    wide_store(seen->distance + first, distance);
    wide_store(seen->radius + first, radius);
    wide_store(seen->nearest + first, nearest);
    seen->visible |= lanes << first;
    choose_discs(state, view, discs, first, axis, lanes, seen);
}

WIDE_INLINE wide_int open_within(const gather *state, const seen_children *seen, uint32_t slot, int word) {
    wide_int bits = wide_int_load((const int32_t *)state->open + word);
    for (int axis = 0; axis < 3; axis++) {
        const int32_t *masks = (const int32_t *)state->directions->below[axis] + word;
        bits &= wide_int_load(masks + seen->steps[axis][1][slot]) &
                ~wide_int_load(masks + seen->steps[axis][0][slot]);
    }
    return bits;
}

WIDE_INLINE uint32_t nonzero_lanes(wide_int words) {
    return wide_bits(wide_int_equal(words, wide_int_splat(0))) ^ ALL_LANE_BITS;
}

WIDE_INLINE bool covers_any_open(const gather *state, const seen_children *seen, uint32_t slot) {
    wide_int any = wide_int_splat(0);
    for (int word = 0; word < state->directions->word_count; word += LANES) {
        any |= open_within(state, seen, slot, word);
    }
    return nonzero_lanes(any) != 0;
}

// Takes in hand the open directions that a child may cover.
WIDE_INLINE void select_blocks(gather *state, const seen_children *seen, uint32_t slot) {
    int count = 0;
    for (int word = 0; word < state->directions->word_count; word += LANES) {
        const wide_int words = open_within(state, seen, slot, word);
        FOR_EACH_BIT (lane, nonzero_lanes(words)) {
            for (int part = 0; part < BLOCKS_PER_WORD; part++) {
                const uint32_t bits = (uint32_t)words[lane] >> (part * LANES) & ALL_LANE_BITS;
                state->block_first[count] = (uint16_t)(32 * (word + (int)lane) + part * LANES);
                state->block_bits[count] = (uint16_t)bits;
                count += bits != 0;
            }
        }
    }
    state->block_count = count;
}

WIDE_INLINE void draw_disc(gather *state, const tree_view *view, const bvh_node *node,
                           const seen_children *seen, uint32_t slot) {
    select_blocks(state, seen, slot);
    for (int block = 0; block < state->block_count; block++) {
        const int first = state->block_first[block];
        const wide_vec3 d = block_directions(state, first);
        const wide_float u = d.x * seen->ellipse[0][0][slot] + d.y * seen->ellipse[0][1][slot];
        const wide_float v = d.x * seen->ellipse[1][0][slot] + d.y * seen->ellipse[1][1][slot] +
                             d.z * seen->ellipse[1][2][slot];
        const uint32_t hits = state->block_bits[block] & wide_bits(wide_less(u * u + v * v, wide_splat(1)));
        if (!state->request->nearest) {
            close_directions(state, first, hits);
            continue;
        }
        FOR_EACH_BIT (lane, hits) {
            note_sighting(state, first + (int)lane, seen->distance[slot], view->instance,
                          view->tree->order[node->first[slot] + node->count[slot] / 2]);
        }
    }
}

// With sightings no direction is ever closed, so what is hidden is told by distance.
static bool could_be_nearest(gather *state, const seen_children *seen, uint32_t slot) {
    const wide_float nearest = wide_splat(seen->nearest[slot] / state->per_world_unit);
    select_blocks(state, seen, slot);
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

static void visit_instance(gather *state, const tree_view *world, uint32_t index) {
    const instance_tree *top = state->request->occluders;
    const placement *place = &top->placements[index];
    const affine *transform = &place->world_from_object;
    const tree_view view = {
        .tree = &place->tree->triangles,
        .discs = place->tree->discs,
        .placed = &top->scene->instances[index],
        .instance = index,
        .eye = affine_direction(place->object_from_world, vec3_subtract(world->eye, transform->origin)),
        .local_from_tree = {affine_direction(world->local_from_tree, transform->x),
                            affine_direction(world->local_from_tree, transform->y),
                            affine_direction(world->local_from_tree, transform->z), vec3_splat(0)},
        .most_stretch = place->most_stretch * state->per_world_unit,
        .least_stretch = place->least_stretch * state->per_world_unit,
        .opacity = place->opacity,
    };
    visit_node(state, &view, 0);
}

static void open_child(gather *state, const tree_view *view, const bvh_node *node, const seen_children *seen,
                       uint32_t slot) {
    if (state->request->nearest ? !could_be_nearest(state, seen, slot)
                                : !covers_any_open(state, seen, slot)) {
        return;
    }
    const uint32_t *items = view->tree->order + node->first[slot];
    if (node->child[slot] != 0) {
        visit_node(state, view, node->child[slot]);
    } else if (view->placed) {
        select_blocks(state, seen, slot);
        KERNEL(gather_triangles)(state, view, items, (int)node->count[slot]);
    } else {
        visit_instance(state, view, items[0]);
    }
}

// Discs come first and then the nearest children, so that as much as possible is found hidden.
static void visit_node(gather *state, const tree_view *view, uint32_t index) {
    const bvh_node *node = &view->tree->nodes[index];
    seen_children seen;
    seen.visible = seen.whole = seen.cored = 0;
    for (int first = 0; first < node->child_count; first += LANES) {
        see_children(state, view, index, first, &seen);
    }
    uint32_t relevant = 0;
    FOR_EACH_BIT (slot, seen.visible) {
        relevant |= (uint32_t)covers_any_open(state, &seen, slot) << slot;
    }
    FOR_EACH_BIT (slot, relevant & (seen.whole | seen.cored)) {
        draw_disc(state, view, node, &seen, slot);
    }
    uint32_t slots[BVH_WIDTH];
    const int count = sort_by_distance(&seen, relevant & ~seen.whole, slots);
    for (int i = 0; i < count; i++) {
        open_child(state, view, node, &seen, slots[i]);
    }
}

// The directions that count. The room past the last holds zeros, which this leaves out too.
WIDE_INLINE uint32_t above_face(const gather *state, wide_vec3 directions) {
    return wide_bits(wide_is_positive(wide3_dot(directions, wide3_splat(state->face_normal))));
}

static float sum_lanes(wide_int values, float scale) {
    int32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum += values[lane];
    }
    return (float)sum * scale;
}

// Sums are of integers, which no order of lanes can change, and over the blocked directions, so that an open
// point has no noise at all.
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
            const wide_vec3 d = block_directions(state, first);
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
    const vec3 bent = {sum_lanes(sums[0], scale), sum_lanes(sums[1], scale), sum_lanes(sums[2], scale)};
    const vec3 gradient = {sum_lanes(sums[3], scale), sum_lanes(sums[4], scale), 0};
    return (gather_result){
        .open = 1 - (float)blocked_total / (float)max_int(counted_total, 1),
        .clearance = state->clearance / state->per_world_unit,
        .gradient = affine_direction(state->request->frame, gradient),
        .bend = affine_direction(state->request->frame, bent),
    };
}

gather_result KERNEL(gather_occlusion)(const gather_request *request) {
    enum { FAR = 1024 }; // local units: beyond any scene
    const instance_tree *top = request->occluders;
    const affine *frame = &request->frame;
    const float scale = 1 / scene_unit(top->scene);
    const affine rotation = {{frame->x.x, frame->y.x, frame->z.x},
                             {frame->x.y, frame->y.y, frame->z.y},
                             {frame->x.z, frame->y.z, frame->z.z},
                             vec3_splat(0)};
    gather state;
    state.request = request;
    state.directions = request->directions;
    state.per_world_unit = scale;
    state.face_normal = affine_direction(rotation, request->face_normal);
    state.reach = min_float(request->reach * scale, FAR);
    state.clearance = FAR;

    uint32_t counted[MASK_MAX_WORDS];
    const size_t mask_size = (size_t)request->directions->word_count * sizeof *counted;
    memset(counted, 0, mask_size);
    for (int first = 0; first < request->directions->count; first += LANES) {
        counted[first / 32] |= above_face(&state, block_directions(&state, first)) << (first % 32);
        if (request->nearest) {
            wide_store(request->nearest->distance + first, wide_splat(FLT_MAX));
        }
    }
    memcpy(state.open, counted, mask_size);

    const tree_view world = {
        .tree = &top->instances,
        .discs = top->discs,
        .eye = frame->origin,
        .local_from_tree = {vec3_scale(rotation.x, scale), vec3_scale(rotation.y, scale),
                            vec3_scale(rotation.z, scale), vec3_splat(0)},
        .most_stretch = scale,
        .least_stretch = scale,
        .opacity = 1,
    };
    visit_node(&state, &world, 0);
    return summarize(&state, counted);
}
