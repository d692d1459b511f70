// Discs and rods are drawn alike: as the directions in front of four planes.
#include "ao/gather.simd.h"

#define NEAREST_PART 0.75F // of a disc is about this far from its centre, in radii
#define ROD_ANGLE 0.25F    // of `disc_angle`, since an error in a rod's width runs its whole length
#define LEVEL_BIAS 0.002F  // without it, rounding would turn the square that stands for a round outline

typedef struct outlines {
    plane_masks sides[4];
    float distance[BATCH_SIZE];
} outlines;

// A cluster_disc in each lane.
typedef struct wide_disc {
    wide_vec3 center;  // local
    wide_float radius; // in the tree's units
    wide_float shape[SYMMETRIC_TERMS];
    wide_float rod_scale, girth, opacity;
} wide_disc;

WIDE_INLINE wide_disc load_discs(const tree_view *view, const int32_t *numbers) {
    wide_float rows[3][4];
    for (int row = 0; row < 3; row++) {
        gather_disc_row(view, wide_int_load(numbers), row, rows[row]);
    }
    const wide_vec3 offset =
        wide3_subtract((wide_vec3){rows[0][0], rows[0][1], rows[0][2]}, wide3_splat(view->eye));
    const wide_float layers = (wide_float)((wide_uint)rows[2][3] << 16);
    return (wide_disc){wide3_transform_direction(&view->local_from_tree, offset),
                       rows[0][3],
                       {rows[1][0], rows[1][1], rows[1][2], rows[1][3], rows[2][0], rows[2][1]},
                       rows[2][2],
                       (wide_float)((wide_int)rows[2][3] & ~UINT16_MAX),
                       view->opacity < 1 ? wide_saturate(LAYERED_OPACITY(view->opacity, layers))
                                         : wide_splat(1)};
}

WIDE_INLINE wide_vec3 to_tree_axes(const affine *local_from_tree, wide_vec3 v) {
    return (wide_vec3){wide3_dot(v, wide3_splat(local_from_tree->x)),
                       wide3_dot(v, wide3_splat(local_from_tree->y)),
                       wide3_dot(v, wide3_splat(local_from_tree->z))};
}

WIDE_INLINE wide_vec3 times_shape(const wide_float shape[SYMMETRIC_TERMS], wide_vec3 v) {
    return (wide_vec3){shape[XX] * v.x + shape[XY] * v.y + shape[XZ] * v.z,
                       shape[XY] * v.x + shape[YY] * v.y + shape[YZ] * v.z,
                       shape[XZ] * v.x + shape[YZ] * v.y + shape[ZZ] * v.z};
}

// Above both horizons.
WIDE_INLINE wide_float rise_of(const gather *state, wide_vec3 point) {
    return wide_min(point.z, wide3_dot(point, wide3_splat(state->face_normal)));
}

// Projects each disc along `axis`, and finds the outline's own axes: the eigenvectors of a 2 by 2
// matrix. `scale` is the disc's radius in the tree's units, over its local distance.
WIDE_INLINE void project_discs(const gather *state, const tree_view *view, const wide_disc *disc,
                               wide_vec3 axis, wide_float scale, int first, outlines *found) {
    const wide_float sideways = axis.x + 0x1p-30F;
    const wide_float per_length =
        wide_inverse_sqrt(wide_at_least(axis.y * axis.y + sideways * sideways, FLT_MIN));
    const wide_vec3 level = {-axis.y * per_length, sideways * per_length, wide_splat(0)};
    const wide_vec3 rising = {-axis.z * level.y, axis.z * level.x, axis.x * level.y - axis.y * level.x};
    const wide_vec3 u = wide3_scale(to_tree_axes(&view->local_from_tree, level), scale * (1 + LEVEL_BIAS));
    const wide_vec3 v = wide3_scale(to_tree_axes(&view->local_from_tree, rising), scale * (1 - LEVEL_BIAS));
    const wide_vec3 shaped_u = times_shape(disc->shape, u);
    const wide_float uu = wide3_dot(shaped_u, u);
    const wide_float uv = wide3_dot(shaped_u, v);
    const wide_float vv = wide3_dot(times_shape(disc->shape, v), v);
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
        find_planes(state->table, wide3_add(inward, across[i]), first, &found->sides[2 * i]);
        find_planes(state->table, wide3_subtract(inward, across[i]), first, &found->sides[2 * i + 1]);
    }
}

WIDE_INLINE void outline_discs(gather *state, const tree_view *view, const int32_t *numbers, int count,
                               int first, outlines *found) {
    const wide_disc disc = load_discs(view, numbers + first);
    const wide_float distance = wide3_length(disc.center);
    const wide_float per_distance = 1.0F / distance;
    lower_clearance(state, distance - disc.radius * (view->most_stretch * NEAREST_PART),
                    wide_first_lanes(count - first) &
                        wide_less(distance * (NOTICED_SLOPE / 2), rise_of(state, disc.center)));
    wide_store(found->distance + first, distance);
    project_discs(state, view, &disc, wide3_scale(disc.center, per_distance),
                  disc.radius * per_distance * (view->opacity < 1 ? wide_sqrt(disc.opacity) : disc.opacity),
                  first, found);
}

WIDE_INLINE wide_int within_outline(const uint32_t *words, const outlines *found, int slot) {
    return in_front_of(words, &found->sides[0], slot) & in_front_of(words, &found->sides[1], slot) &
           in_front_of(words, &found->sides[2], slot) & in_front_of(words, &found->sides[3], slot);
}

static void draw_outlines(gather *state, const outlines *found, uint32_t slots) {
    for (int word = 0; word < state->word_count; word += LANES) {
        wide_int covered = wide_int_splat(0);
        FOR_EACH_BIT (slot, slots) {
            covered |= within_outline(state->table->masks + word, found, (int)slot);
        }
        close_words(state, word, covered);
    }
}

static void sight_disc(gather *state, const tree_view *view, int32_t number, const outlines *found,
                       int slot) {
    const bvh_node *parent = &view->tree->nodes[number / BVH_WIDTH];
    const uint32_t triangle =
        view->tree->order[parent->first[number % BVH_WIDTH] + parent->count[number % BVH_WIDTH] / 2];
    for (int word = 0; word < state->word_count; word += LANES) {
        const wide_int hits =
            within_outline(state->table->masks + word, found, slot) & load_words(state->open, word);
        FOR_EACH_BIT (lane, nonzero_lanes(hits)) {
            FOR_EACH_BIT (bit, (uint32_t)hits[lane]) {
                note_sighting(state, 32 * (word + (int)lane) + (int)bit, found->distance[slot],
                              view->instance, triangle);
            }
        }
    }
}

void KERNEL(gather_discs)(gather *state, const tree_view *view, int32_t *numbers, int count) {
    pad_list(numbers, count);
    for (; count > 0; count -= BATCH_SIZE, numbers += BATCH_SIZE) {
        const int taken = min_int(count, BATCH_SIZE);
        outlines found;
        for (int first = 0; first < taken; first += LANES) {
            outline_discs(state, view, numbers, taken, first, &found);
        }
        if (!state->request->nearest) {
            draw_outlines(state, &found, UINT32_MAX >> (BATCH_SIZE - taken));
        }
        for (int slot = 0; state->request->nearest && slot < taken; slot++) {
            sight_disc(state, view, numbers[slot], &found, slot);
        }
    }
}

// From the centre to one end, in the tree's space. The column with the largest diagonal term is near the
// axis, and one more product refines it.
WIDE_INLINE wide_vec3 half_axis(const wide_disc *rod) {
    const wide_float *shape = rod->shape;
    const wide_vec3 column = wide3_select(
        wide_less(wide_max(shape[YY], shape[ZZ]), shape[XX]), (wide_vec3){shape[XX], shape[XY], shape[XZ]},
        wide3_select(wide_less(shape[ZZ], shape[YY]), (wide_vec3){shape[XY], shape[YY], shape[YZ]},
                     (wide_vec3){shape[XZ], shape[YZ], shape[ZZ]}));
    return wide3_scale(wide3_normalize(times_shape(shape, wide3_normalize(column))), rod->radius);
}

// Returns the lanes whose rods are thin enough.
WIDE_INLINE uint32_t outline_rods(gather *state, const tree_view *view, const int32_t *numbers, int count,
                                  int first, outlines *found) {
    const wide_disc rod = load_discs(view, numbers + first);
    const wide_vec3 half = wide3_transform_direction(&view->local_from_tree, half_axis(&rod));
    const wide_vec3 along = wide3_normalize(half);
    const wide_float middle = wide3_dot(rod.center, along);
    const wide_vec3 to_axis = wide3_add_scaled(rod.center, along, -middle);
    const wide_float distance = wide3_length(to_axis);
    const wide_float radius = rod.radius * view->most_stretch;
    const wide_mask thin =
        wide_first_lanes(count - first) &
        wide_less(rod.girth * radius, distance * (state->request->disc_angle * ROD_ANGLE)) &
        wide_less(wide3_length(rod.center) + radius, wide_splat(state->reach));
    if (!wide_any(thin)) {
        return 0;
    }
    const wide_vec3 towards = wide3_scale(to_axis, 1.0F / distance);
    const wide_vec3 across = wide3_cross(towards, along);
    const wide_vec3 in_tree = wide3_scale(to_tree_axes(&view->local_from_tree, across), rod.radius);
    const wide_float half_width =
        wide_sqrt(wide_at_least(wide3_dot(times_shape(rod.shape, in_tree), in_tree), 0)) * rod.rod_scale *
        rod.opacity;
    const wide_vec3 inward = wide3_scale(towards, half_width / distance);
    find_planes(state->table, wide3_add(inward, across), first, &found->sides[0]);
    find_planes(state->table, wide3_subtract(inward, across), first, &found->sides[1]);
    const wide_vec3 ends[2] = {wide3_subtract(rod.center, half), wide3_add(rod.center, half)};
    find_planes(state->table, wide3_cross(across, ends[0]), first, &found->sides[2]);
    find_planes(state->table, wide3_cross(ends[1], across), first, &found->sides[3]);

    const wide_float past_end = wide_at_least(wide_abs(middle) - wide3_length(half), 0);
    const wide_float nearest = wide_sqrt(distance * distance + past_end * past_end) - half_width;
    const wide_float rise = wide_max(rise_of(state, ends[0]), rise_of(state, ends[1])) + half_width;
    lower_clearance(state, nearest, thin & wide_less(nearest * NOTICED_SLOPE, rise));
    return wide_bits(thin);
}

int KERNEL(gather_rods)(gather *state, const tree_view *view, int32_t *numbers, int count) {
    int too_near = 0;
    pad_list(numbers, count);
    for (int start = 0; start < count; start += BATCH_SIZE) {
        const int taken = min_int(count - start, BATCH_SIZE);
        outlines found;
        uint32_t thin = 0;
        for (int first = 0; first < taken; first += LANES) {
            thin |= outline_rods(state, view, numbers + start, taken, first, &found) << first;
        }
        draw_outlines(state, &found, thin);
        FOR_EACH_BIT (slot, ~thin & UINT32_MAX >> (BATCH_SIZE - taken)) {
            numbers[too_near++] = numbers[start + (int)slot];
        }
    }
    return too_near;
}
