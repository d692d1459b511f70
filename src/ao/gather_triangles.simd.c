#include "ao/gather.simd.h"

#include "ao/alpha_cover.simd.h"
#include "trace/octet.simd.h"
#include "trace/opacity.simd.h"

#define COVER_ANGLE 4.0F // a triangle whose edges are under this many `disc_angle` may be its alpha_cover

// A batch's triangles in local space. A direction meets one if it is on the positive side of the three planes
// through the eye and its edges.
typedef struct batch_planes {
    plane_masks masks[3]; // opposite each corner
    // The table turns each plane a little, so two that are nearly parallel may meet far beyond their corner.
    // Brackets around the triangle cut that off.
    int32_t low[2][BATCH_SIZE], high[2][BATCH_SIZE];
    uint32_t plain;   // a bit for each that the masks can draw,
    uint32_t careful; // and for each whose directions are tested singly; only these have the rest
    float edge[3][3][BATCH_SIZE];
    float normal[3][BATCH_SIZE]; // away from the eye
    float offset[BATCH_SIZE];    // of the triangle's plane along that normal
} batch_planes;

WIDE_INLINE bool names_triangles(const gather *state, const tree_view *view) {
    return view->covers || state->request->nearest;
}

void KERNEL(gather_leaf)(gather *state, const tree_view *view, int32_t number, float nearest,
                         triangle_batch *batch) {
    float scratch[LEAF_ROOM];
    const bvh_leaf leaf =
        bvh_leaf_at(view->tree, view->placed->mesh, &view->tree->nodes[(uint32_t)number / BVH_WIDTH],
                    (uint32_t)number % BVH_WIDTH, scratch);
    const bool with_names = names_triangles(state, view);
    int count = batch->count;
    for (int first = 0; first < BVH_WIDTH; first += OCTET_PART) {
        part_vec3 corners[3];
        octet_part height = part_splat(0);
        octet_part face_height = height;
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = part3_offsets(leaf_row(leaf, corner, 0) + first, leaf.count, view->eye);
            height = part_max(part3_dot(corners[corner], view->up), height);
            face_height = part_max(part3_dot(corners[corner], view->face_up), face_height);
        }
        const uint32_t rising =
            part_bits_less(part_splat(0), part_min(height, face_height)) & part_in_use(leaf.count, first);
        for (int corner = 0; corner < 3; corner++) {
            part_append(batch->offsets[corner][0] + count, rising, corners[corner].x);
            part_append(batch->offsets[corner][1] + count, rising, corners[corner].y);
            part_append(batch->offsets[corner][2] + count, rising, corners[corner].z);
        }
        uint32_t *name = batch->triangles + count;
        FOR_EACH_BIT (slot, with_names ? rising : 0) {
            *name++ = leaf.triangles[first + (int)slot];
        }
        count += __builtin_popcount(rising);
    }
    batch->count = count;
    batch->nearest = min_float(batch->nearest, nearest);
    if (count > BATCH_SIZE - BVH_WIDTH) {
        KERNEL(gather_triangles)(state, view, batch);
    }
}

WIDE_INLINE void store_vectors(float rows[3][BATCH_SIZE], int first, wide_vec3 v) {
    wide_store(rows[0] + first, v.x);
    wide_store(rows[1] + first, v.y);
    wide_store(rows[2] + first, v.z);
}

WIDE_INLINE wide_float dot_with_row(wide_vec3 v, const float rows[3][BATCH_SIZE], int slot) {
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

// A triangle in each lane, in local space.
typedef struct seen_triangles {
    wide_vec3 corners[3];
    wide_float volume; // the triple product of the corners
    wide_float height;
    wide_mask visible;
} seen_triangles;

// The triple product is taken before the corners are turned, which would round away the height of an eye that
// is just above a vast floor.
WIDE_INLINE seen_triangles see_triangles(const gather *state, const tree_view *view,
                                         const triangle_batch *batch, int first) {
    const wide_mask lanes = wide_first_lanes(batch->count - first);
    seen_triangles seen;
    wide_vec3 unturned[3];
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 offset = {wide_keep(lanes, wide_load(batch->offsets[corner][0] + first)),
                                  wide_keep(lanes, wide_load(batch->offsets[corner][1] + first)),
                                  wide_keep(lanes, wide_load(batch->offsets[corner][2] + first))};
        seen.corners[corner] = wide3_transform_direction(&view->local_from_tree, offset);
        unturned[corner] = wide3_scale(offset, wide_splat(view->most_stretch));
    }
    const wide_vec3 across =
        wide3_cross(wide3_subtract(unturned[1], unturned[0]), wide3_subtract(unturned[2], unturned[0]));
    seen.volume = wide3_dot(unturned[0], across) * view->volume_ratio;
    seen.height = wide_min(wide_max(seen.corners[0].z, wide_max(seen.corners[1].z, seen.corners[2].z)),
                           highest(seen.corners, state->face_normal));
    seen.visible = wide_is_positive(seen.height);
    return seen;
}

WIDE_INLINE wide_vec3 normal_of(const wide_vec3 corners[3]) {
    return wide3_cross(wide3_subtract(corners[1], corners[0]), wide3_subtract(corners[2], corners[0]));
}

// The nearest point is the foot of the perpendicular from the eye if that is inside, and else on an edge.
static void note_clearance(gather *state, const seen_triangles *seen) {
    const wide_vec3 *corners = seen->corners;
    const wide_vec3 normal = normal_of(corners);
    wide_float foot = wide_splat(FLT_MAX);
    wide_float to_edge = foot;
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 next = corners[(corner + 1) % 3];
        foot = wide_min(foot, wide3_dot(edge_plane(corners[corner], next), normal));
        to_edge = wide_min(squared_distance_to_edge(corners[corner], next), to_edge);
    }
    const wide_mask over = wide_is_positive(foot);
    const wide_float root = wide_sqrt(wide_select(over, wide3_dot(normal, normal), to_edge));
    const wide_float distance = wide_select(over, wide_abs(seen->volume) / root, root);
    lower_clearance(state, distance, seen->visible & wide_less(distance * NOTICED_SLOPE, seen->height));
}

// A point of the flat triangle between the unit corners is no nearer to the eye than the middle of an
// equilateral one with its longest edge, and becomes a direction by moving out.
WIDE_INLINE void bracket_triangles(const gather *state, const wide_vec3 corners[3], int first,
                                   batch_planes *planes) {
    const wide_vec3 a = wide3_normalize(corners[0]);
    const wide_vec3 b = wide3_normalize(corners[1]);
    const wide_vec3 c = wide3_normalize(corners[2]);
    const wide_float cosine = wide_min(wide3_dot(a, b), wide_min(wide3_dot(b, c), wide3_dot(c, a)));
    const wide_float bulge = wide_sqrt(3.0F / wide_at_least(1.0F + 2.0F * cosine, 0x1p-60F));
    const wide_float coordinates[2][3] = {{a.x, b.x, c.x}, {a.y, b.y, c.y}};
    for (int axis = 0; axis < 2; axis++) {
        const wide_float *values = coordinates[axis];
        const wide_float low = wide_min(values[0], wide_min(values[1], values[2]));
        const wide_float high = wide_max(values[0], wide_max(values[1], values[2]));
        find_bracket(state->directions, wide_min(low, low * bulge), wide_max(high, high * bulge),
                     planes->low[axis] + first, planes->high[axis] + first);
    }
}

// Returns the lanes that must be tested direction by direction: those with alpha that are near, and those
// that end beyond the reach. Those with alpha that are far are shrunk, and those that begin beyond it are
// dropped.
static uint32_t find_careful(const gather *state, const tree_view *view, const uint32_t *triangles,
                             seen_triangles *seen) {
    wide_float nearest = wide_splat(FLT_MAX);
    wide_float farthest = wide_splat(0);
    wide_float longest = farthest;
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 point = seen->corners[corner];
        const wide_vec3 edge = wide3_subtract(seen->corners[(corner + 1) % 3], point);
        nearest = wide_min(wide3_dot(point, point), nearest);
        farthest = wide_max(wide3_dot(point, point), farthest);
        longest = wide_max(wide3_dot(edge, edge), longest);
    }
    seen->visible &= wide_less(wide_abs(seen->volume), wide3_length(normal_of(seen->corners)) * state->reach);
    uint32_t careful = state->request->nearest
                           ? ALL_LANE_BITS
                           : wide_bits(wide_less(wide_splat(state->reach * state->reach), farthest));
    if (view->covers) {
        const float angle = state->request->disc_angle * COVER_ANGLE;
        careful |= wide_bits(wide_less_equal(nearest * (angle * angle), longest));
        KERNEL(shrink_to_covers)
        (view->placed, view->covers, triangles, wide_bits(seen->visible) & ~careful, seen->corners);
    }
    return careful & wide_bits(seen->visible);
}

WIDE_INLINE void set_up_planes(gather *state, const tree_view *view, const triangle_batch *batch, int first,
                               bool sets_clearance, batch_planes *planes) {
    seen_triangles seen = see_triangles(state, view, batch, first);
    if (sets_clearance) {
        note_clearance(state, &seen);
    }
    seen.visible &= wide_is_positive(wide_abs(seen.volume));
    const bool is_plain = !names_triangles(state, view) && state->request->reach == FLT_MAX;
    const uint32_t careful = is_plain ? 0 : find_careful(state, view, batch->triangles + first, &seen);
    planes->careful |= careful << first;
    planes->plain |= (wide_bits(seen.visible) & ~careful) << first;

    const wide_float sign = wide_select(wide_is_negative(seen.volume), wide_splat(-1), wide_splat(1));
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 edge =
            wide3_scale(edge_plane(seen.corners[(corner + 1) % 3], seen.corners[(corner + 2) % 3]), sign);
        find_planes(state->table, edge, first, &planes->masks[corner]);
        if (careful != 0) {
            store_vectors(planes->edge[corner], first, edge);
        }
    }
    bracket_triangles(state, seen.corners, first, planes);
    if (careful != 0) {
        store_vectors(planes->normal, first, wide3_scale(normal_of(seen.corners), sign));
        wide_store(planes->offset + first, wide_abs(seen.volume));
    }
}

WIDE_INLINE wide_int within_triangle(const gather *state, const batch_planes *planes, int slot, int word) {
    const uint32_t *words = state->table->masks + word;
    return within_bracket(state->directions, 0, planes->low[0][slot], planes->high[0][slot], word) &
           within_bracket(state->directions, 1, planes->low[1][slot], planes->high[1][slot], word) &
           in_front_of(words, &planes->masks[0], slot) & in_front_of(words, &planes->masks[1], slot) &
           in_front_of(words, &planes->masks[2], slot);
}

// The usual case: opaque, all within reach, and no matter which is nearest.
static void draw_plainly(gather *state, const batch_planes *planes) {
    for (int word = 0; word < state->word_count; word += LANES) {
        wide_int covered = wide_int_splat(0);
        FOR_EACH_BIT (slot, planes->plain) {
            covered |= within_triangle(state, planes, (int)slot, word);
        }
        close_words(state, word, covered);
    }
}

// For the run of directions from `first`, of which `hits` meet the triangle.
WIDE_INLINE void draw_run(gather *state, const tree_view *view, const batch_planes *planes, int slot,
                          uint32_t triangle, int first, uint32_t hits) {
    const wide_vec3 directions = directions_at(state->directions, first);
    const wide_float facing = dot_with_row(directions, planes->normal, slot);
    hits &= wide_bits(wide_less_equal(wide_splat(planes->offset[slot]), facing * state->reach));
    if (hits != 0 && view->covers) {
        wide_float sides[3]; // the table lets in directions that are a little outside
        for (int corner = 0; corner < 3; corner++) {
            sides[corner] = wide_at_least(dot_with_row(directions, planes->edge[corner], slot), 0);
        }
        const wide_float per_sum = 1.0F / wide_at_least(sides[0] + sides[1] + sides[2], FLT_MIN);
        const wide_int seeds =
            (wide_int)((wide_uint)wide_lane_numbers() + ((state->request->seed >> 1) + (uint32_t)first + 1));
        hits =
            KERNEL(triangle_stops_rays)(state->request->occluders->world, view->instance, triangle,
                                        &(wide_vec2){sides[1] * per_sum, sides[2] * per_sum}, &seeds, hits);
    }
    if (!state->request->nearest) {
        state->open[(unsigned)first / 32] &= ~(hits << ((unsigned)first % 32));
        return;
    }
    FOR_EACH_BIT (lane, hits) {
        note_sighting(state, first + (int)lane, planes->offset[slot] / facing[lane], view->instance,
                      triangle);
    }
}

static void draw_carefully(gather *state, const tree_view *view, const batch_planes *planes, int slot,
                           uint32_t triangle) {
    uint32_t candidates[MASK_MAX_WORDS];
    for (int word = 0; word < state->word_count; word += LANES) {
        wide_int_store((int32_t *)candidates + word,
                       load_words(state->open, word) & within_triangle(state, planes, slot, word));
    }
    FOR_EACH_RUN (first, state, candidates) {
        if (bits_at(candidates, first) != 0) {
            draw_run(state, view, planes, slot, triangle, first, bits_at(candidates, first));
        }
    }
}

void KERNEL(gather_triangles)(gather *state, const tree_view *view, triangle_batch *batch) {
    const bool sets_clearance = batch->nearest < state->clearance;
    batch_planes planes;
    planes.plain = planes.careful = 0;
    for (int first = 0; first < batch->count; first += LANES) {
        set_up_planes(state, view, batch, first, sets_clearance, &planes);
    }
    draw_plainly(state, &planes);
    FOR_EACH_BIT (slot, planes.careful) {
        draw_carefully(state, view, &planes, (int)slot,
                       names_triangles(state, view) ? batch->triangles[slot] : 0);
    }
    batch->count = 0;
    batch->nearest = FLT_MAX;
}
