#include "ao/gather.simd.h"

#define CAP_MARGIN 3.0F // in radians, times the table's side: more than the table can turn a plane

// A leaf's triangles side by side, in local space. A direction meets one if it is on the positive side of the
// three planes through the eye and its edges.
typedef struct leaf_planes {
    float edge[3][3][SLOT_ROOM]; // opposite each corner
    plane_masks masks[5];        // of the same, and of two caps
    float normal[3][SLOT_ROOM];  // away from the eye
    float offset[SLOT_ROOM];     // of the triangle's plane along that normal
    uint32_t visible;            // a bit for each that rises above the horizon
} leaf_planes;

WIDE_INLINE void store_vectors(float rows[3][SLOT_ROOM], int first, wide_vec3 v, wide_float sign) {
    wide_store(rows[0] + first, v.x * sign);
    wide_store(rows[1] + first, v.y * sign);
    wide_store(rows[2] + first, v.z * sign);
}

WIDE_INLINE wide_float dot_with_row(wide_vec3 v, const float rows[3][SLOT_ROOM], uint32_t slot) {
    return v.x * rows[0][slot] + v.y * rows[1][slot] + v.z * rows[2][slot];
}

// Swapping the ends changes only the sign, to the bit, so no direction slips between two triangles.
WIDE_INLINE wide_vec3 edge_plane(wide_vec3 from, wide_vec3 to) {
    return wide3_cross(wide3_add(from, to), wide3_subtract(to, from));
}

WIDE_INLINE wide_float squared_distance_to_edge(wide_vec3 from, wide_vec3 to) {
    const wide_vec3 along = wide3_subtract(to, from);
    const wide_vec3 nearest =
        wide3_add_scaled(from, along, wide_saturate(-wide3_dot(from, along) / wide3_dot(along, along)));
    return wide3_dot(nearest, nearest);
}

// Less what rounding may have added: far corners of the eye's own plane must not seem to rise above it.
WIDE_INLINE wide_float highest(const wide_vec3 corners[3], vec3 up) {
    wide_float heights[3];
    for (int i = 0; i < 3; i++) {
        heights[i] = wide3_dot(corners[i], wide3_splat(up)) -
                     (wide_abs(corners[i].x) + wide_abs(corners[i].y)) * 0x1p-21F;
    }
    return wide_max(heights[0], wide_max(heights[1], heights[2]));
}

// `over` marks the triangles that the foot of the perpendicular from the eye is inside.
WIDE_INLINE void lower_clearance(gather *state, const wide_vec3 corners[3], wide_float to_plane,
                                 wide_mask over, wide_float height, uint32_t lanes) {
    const wide_float to_edge =
        wide_sqrt(wide_min(squared_distance_to_edge(corners[0], corners[1]),
                           wide_min(squared_distance_to_edge(corners[1], corners[2]),
                                    squared_distance_to_edge(corners[2], corners[0]))));
    const wide_float distance = wide_select(over, to_plane, to_edge);
    const wide_mask noticed =
        wide_less(distance * NOTICED_SLOPE, height) & wide_less(distance, wide_splat(state->clearance));
    FOR_EACH_BIT (lane, lanes & wide_bits(noticed)) {
        state->clearance = min_float(state->clearance, distance[lane]);
    }
}

// Returns the triple product of the corners. It is taken before they are turned, which would round away the
// height of an eye that is just above a vast floor.
WIDE_INLINE wide_float load_corners(const tree_view *view, const uint32_t *triangles, int count,
                                    wide_vec3 corners[3]) {
    const mesh *shape = view->placed->mesh;
    // Arenas allow for reading past the last triangle; lanes past `count` then take the first.
    const wide_int numbers =
        wide_int_select(wide_first_lanes(count), wide_int_load((const int32_t *)triangles),
                        wide_int_splat((int32_t)triangles[0]));
    wide_float indices[4];
    wide_gather_rows((const float *)shape->indices, numbers + numbers + numbers, indices);
    wide_vec3 unturned[3];
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 offset =
            wide3_subtract(wide3_gather(shape->positions, (wide_int)indices[corner]), wide3_splat(view->eye));
        corners[corner] = wide3_transform_direction(&view->local_from_tree, offset);
        unturned[corner] = wide3_scale(offset, wide_splat(view->most_stretch));
    }
    const wide_vec3 across =
        wide3_cross(wide3_subtract(unturned[1], unturned[0]), wide3_subtract(unturned[2], unturned[0]));
    return wide3_dot(unturned[0], across) * view->volume_ratio;
}

// The table turns each plane a little, so two that are nearly parallel may meet far beyond their corner. Caps
// just past the ends of the longest edge cut that off. A large triangle that reaches past one has `spare`.
WIDE_INLINE void find_caps(const gather *state, const wide_vec3 corners[3], wide_vec3 spare, int first,
                           plane_masks caps[2]) {
    const wide_vec3 a = wide3_normalize(corners[0]);
    const wide_vec3 b = wide3_normalize(corners[1]);
    const wide_vec3 c = wide3_normalize(corners[2]);
    const wide_float ab = wide3_dot(a, b);
    const wide_float ca = wide3_dot(c, a);
    const wide_float cosine = wide_min(ab, wide_min(wide3_dot(b, c), ca));
    const wide_mask spans_ab = wide_equal(cosine, ab);
    const wide_mask spans_ca = wide_equal(cosine, ca);
    const wide_vec3 ends[2] = {wide3_select(spans_ab | spans_ca, a, b), wide3_select(spans_ab, b, c)};
    const wide_vec3 third = wide3_select(spans_ab, c, wide3_select(spans_ca, b, a));
    const wide_float margin = sine_from_cosine(cosine) * (CAP_MARGIN / (float)state->table->side);
    for (int end = 0; end < 2; end++) {
        const wide_vec3 inward = wide3_add_scaled(ends[1 - end], ends[end], margin - cosine);
        const wide_mask holds = wide_less(margin * 0.5F, wide3_dot(inward, third));
        find_planes(state->table, wide3_select(holds, inward, spare), first, &caps[end]);
    }
}

// Returns the lanes that are visible. `beyond_reach` is set if a corner of one of them is.
WIDE_INLINE uint32_t set_up_planes(gather *state, const wide_vec3 corners[3], wide_float offset,
                                   uint32_t lanes, float clearance, int first, leaf_planes *planes,
                                   bool *beyond_reach) {
    const wide_float height = wide_min(wide_max(corners[0].z, wide_max(corners[1].z, corners[2].z)),
                                       highest(corners, state->face_normal));
    lanes &= wide_bits(wide_is_positive(height));
    if (lanes == 0) {
        return 0;
    }
    const wide_vec3 normal =
        wide3_cross(wide3_subtract(corners[1], corners[0]), wide3_subtract(corners[2], corners[0]));
    const wide_float sign = wide_select(wide_is_negative(offset), wide_splat(-1), wide_splat(1));
    wide_float foot = wide_splat(FLT_MAX);
    wide_float farthest = wide_splat(0);
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 edge = edge_plane(corners[(corner + 1) % 3], corners[(corner + 2) % 3]);
        store_vectors(planes->edge[corner], first, edge, sign);
        find_planes(state->table, wide3_scale(edge, sign), first, &planes->masks[corner]);
        foot = wide_min(foot, wide3_dot(edge, normal));
        farthest = wide_max(farthest, wide3_dot(corners[corner], corners[corner]));
    }
    find_caps(state, corners, wide3_scale(edge_plane(corners[1], corners[2]), sign), first,
              planes->masks + 3);
    store_vectors(planes->normal, first, normal, sign);
    wide_store(planes->offset + first, wide_abs(offset));

    const wide_float to_plane = wide_abs(offset) / wide3_length(normal);
    const uint32_t near = lanes & wide_bits(wide_less(to_plane, wide_splat(clearance)));
    if (near != 0) {
        lower_clearance(state, corners, to_plane, wide_is_positive(foot), height, near);
    }
    lanes &= wide_bits(wide_is_positive(to_plane) & wide_less(to_plane, wide_splat(state->reach)));
    *beyond_reach |= (lanes & wide_bits(wide_less(wide_splat(state->reach * state->reach), farthest))) != 0;
    return lanes;
}

WIDE_INLINE wide_float least_side(const leaf_planes *planes, uint32_t slot, wide_vec3 directions) {
    return wide_min(dot_with_row(directions, planes->edge[0], slot),
                    wide_min(dot_with_row(directions, planes->edge[1], slot),
                             dot_with_row(directions, planes->edge[2], slot)));
}

// The usual case: opaque, all within reach, and no matter which is nearest.
static void draw_plainly(gather *state, const leaf_planes *planes) {
    for (int word = 0; word < state->word_count; word += LANES) {
        wide_int covered = wide_int_splat(0);
        FOR_EACH_BIT (slot, planes->visible) {
            covered |= in_front_of(state->table, &planes->masks[0], slot, word) &
                       in_front_of(state->table, &planes->masks[1], slot, word) &
                       in_front_of(state->table, &planes->masks[2], slot, word) &
                       in_front_of(state->table, &planes->masks[3], slot, word) &
                       in_front_of(state->table, &planes->masks[4], slot, word);
        }
        close_words(state, word, covered & load_words(state->in_hand, word));
    }
}

static uint32_t stopped_directions(const gather *state, const tree_view *view, const leaf_planes *planes,
                                   uint32_t slot, uint32_t triangle, int first, uint32_t hits) {
    const wide_vec3 directions = directions_at(state->directions, first);
    const wide_float second = dot_with_row(directions, planes->edge[1], slot);
    const wide_float third = dot_with_row(directions, planes->edge[2], slot);
    const wide_float sum = dot_with_row(directions, planes->edge[0], slot) + second + third;
    FOR_EACH_BIT (lane, hits) {
        const surface_hit hit = {
            view->instance, triangle, {second[lane] / sum[lane], third[lane] / sum[lane]}, false};
        const uint32_t seed = (state->request->seed >> 1) + (uint32_t)first + lane + 1;
        if (!hit_stops_ray(state->request->occluders->world, hit, seed)) {
            hits &= ~(1U << lane);
        }
    }
    return hits;
}

static void draw_carefully(gather *state, const tree_view *view, const leaf_planes *planes, uint32_t slot,
                           uint32_t triangle) {
    for (int block = 0; block < state->block_count; block++) {
        const int first = state->block_first[block];
        const wide_vec3 directions = directions_at(state->directions, first);
        const wide_float facing = dot_with_row(directions, planes->normal, slot);
        uint32_t hits = state->block_bits[block] &
                        wide_bits(wide_less_equal(wide_splat(0), least_side(planes, slot, directions)) &
                                  wide_less_equal(wide_splat(planes->offset[slot]), facing * state->reach));
        if (hits != 0 && view->placed->material->alpha != ALPHA_OPAQUE) {
            hits = stopped_directions(state, view, planes, slot, triangle, first, hits);
        }
        if (!state->request->nearest) {
            close_directions(state, first, hits);
            continue;
        }
        FOR_EACH_BIT (lane, hits) {
            note_sighting(state, first + (int)lane, planes->offset[slot] / facing[lane], view->instance,
                          triangle);
        }
    }
}

void KERNEL(gather_triangles)(gather *state, const tree_view *view, const uint32_t *triangles, int count) {
    const float clearance = state->clearance;
    leaf_planes planes;
    uint32_t visible = 0;
    bool beyond_reach = false;
    for (int first = 0; first < count; first += LANES) {
        wide_vec3 corners[3];
        const wide_float offset = load_corners(view, triangles + first, count - first, corners);
        const uint32_t lanes = wide_bits(wide_first_lanes(count - first));
        visible |= set_up_planes(state, corners, offset, lanes, clearance, first, &planes, &beyond_reach)
                   << first;
    }
    planes.visible = visible;
    if (beyond_reach || state->request->nearest || view->placed->material->alpha != ALPHA_OPAQUE) {
        list_blocks(state);
        FOR_EACH_BIT (slot, planes.visible) {
            draw_carefully(state, view, &planes, slot, triangles[slot]);
        }
    } else if (planes.visible != 0) {
        draw_plainly(state, &planes);
    }
}
