#include "ao/field.simd.h"

#define COARSEST 10.0F // the widest cells and
#define FINEST 0.2F    // the narrowest, in spacings
#define SMALLEST 1.2F  // an instance under this many spacings would need more receivers than it has pixels
#define FEWEST_PIXELS 3.0F // across a cell; below it, a pixel's own receiver costs less than lines of sight
#define BEND 0.02F         // one minus the cosine by which normals may differ within a cell above the spacing

// Where less than this share is blocked, there is less to get wrong, and normals may differ by more.
#define LITTLE_BLOCKED 0.2F
#define MOST_BENDS 8

#define DIVIDED 0.6F // the widest cells that an occluder may stand in, in spacings

// Lines of sight start this far from a point, in cells: towards the eye, and along the normal.
#define SIGHT_RETREAT 0.25F
#define SIGHT_LIFT 0.02F

// While the lattice leaves less than this of a point's answer open, the rest stands for it.
#define NEGLIGIBLE_SHARE 0.4F

#define LEAST_WEIGHT 0x1p-20F
#define LEVEL_BLEND 0.1F // a level fades out as its cells outgrow what is allowed by this share
#define AXIS_BLEND 0.03F // two axes are blended while the normal's components on them are this close

// A query on its way down the levels. A lane's shares add up to 1 in an order of its own, so its sums do not
// depend on its neighbours: what is added to a lane on their account is exactly zero.
typedef struct descent {
    field *receivers;
    int worker;
    const ao_query *query;
    lattice grid;
    wide_vec3 position, normal;
    wide_float footprint;
    wide_float place[3]; // in the lattice's coordinates
    wide_float open;
    wide_float *channels;
} descent;

// The lanes at one level each, on one axis.
typedef struct rung {
    wide_int level;
    wide_float width;       // of a cell, in world units
    wide_int index[3];      // as in cell_address
    wide_float fraction[2]; // within the cell
    wide_float wanted;      // the share of the answer that is still to be found
} rung;

WIDE_INLINE wide_float power_of_two(wide_int exponent) {
    return (wide_float)((exponent + 127) << 23);
}

// 0 up to `from`, and 1 from `to` on.
WIDE_INLINE wide_float ramp(wide_float value, float from, float to) {
    return wide_saturate((value - from) * (1 / (to - from)));
}

WIDE_INLINE wide_float narrowest_cell(const descent *state) {
    return state->footprint * max_float(state->receivers->method.spacing * FINEST, FEWEST_PIXELS);
}

WIDE_INLINE void add_channels(descent *state, const receiver *source, wide_float share) {
    for (int i = 0; i < state->receivers->method.channel_count; i++) {
        state->channels[i] += share * source->channels[i];
    }
}

// How far a receiver is on the same sheet of surface as each point. On a plane or a circular arc, the chord
// between two points is at right angles to the sum of their normals.
WIDE_INLINE wide_float likeness(const descent *state, const receiver *corner, wide_float cosine,
                                wide_float width, wide_float finest) {
    const wide_vec3 chord = wide3_subtract(wide3_splat(corner->position), state->position);
    const wide_float step = wide_abs(wide3_dot(chord, wide3_add(state->normal, wide3_splat(corner->normal))));
    return ramp(step / wide_min(width, finest), 0.6F, 0.3F) * ramp(cosine, 0.8F, 0.92F);
}

// For each receiver of a divided cell, those of `lanes` that see it. Even in a crease, the way to the eye is
// clear.
static void find_in_sight(const descent *state, const cell *square, float width, uint32_t lanes,
                          uint32_t in_sight[4]) {
    const wide_vec3 nearer =
        wide3_add_scaled(state->position, wide3_load(state->query->wo), wide_splat(width * SIGHT_RETREAT));
    const wide_vec3 from = wide3_add_scaled(nearer, state->normal, wide_splat(width * SIGHT_LIFT));
    sight_lines lines;
    lines.points_used = lanes;
    FOR_EACH_BIT (lane, lanes) {
        lines.points[lane] = wide3_lane(from, (int)lane);
    }
    cell_aim_at(square, ~(unsigned)square->buried, width, &lines);
    uint32_t hidden[SIGHT_TARGETS];
    KERNEL(find_hidden)(state->receivers->occluders->bvh, &lines, hidden);
    for (int corner = 0, target = 0; corner < 4; corner++) {
        const bool is_target = square->corners[corner] && !(square->buried >> corner & 1);
        in_sight[corner] = is_target ? lanes & ~hidden[target++] : 0;
    }
}

// No point of the cell allows wider ones than this, or than its spacing.
WIDE_INLINE float most_room(const descent *state, const cell *square, float width) {
    float clearance = 0;
    for (int i = 0; i < 4; i++) {
        clearance = square->corners[i] ? max_float(clearance, square->corners[i]->clearance) : clearance;
    }
    return min_float(clearance, width * CELL_DIAGONAL + square->clearance) * state->receivers->method.spread;
}

WIDE_INLINE void add_cell(descent *state, const cell *square, wide_mask lanes, rung *at) {
    const wide_float finest = state->footprint * state->receivers->method.spacing;
    const float width = at->width[__builtin_ctz(wide_bits(lanes))];
    const wide_float widest =
        square->is_divided ? finest * DIVIDED : wide_at_least(finest, most_room(state, square, width));
    lanes &= wide_less(at->width, widest * (1 + LEVEL_BLEND));
    if (!wide_any(lanes)) {
        return;
    }
    uint32_t in_sight[4] = {ALL_LANE_BITS, ALL_LANE_BITS, ALL_LANE_BITS, ALL_LANE_BITS};
    if (square->is_divided) {
        find_in_sight(state, square, width, wide_bits(lanes), in_sight);
    }
    // A receiver overlooks what is low and far, but it is no further from that than from its neighbours.
    const wide_float most_clearance = at->width * CELL_DIAGONAL + min_float(square->clearance, 0x1p100F);
    const wide_float across[2] = {1.0F - at->fraction[0], at->fraction[0]};
    const wide_float along[2] = {1.0F - at->fraction[1], at->fraction[1]};
    wide_float weights[4];
    wide_float total = wide_splat(0);
    wide_float present = total; // whether in sight or not
    wide_float open = total;
    wide_float clearance = total;
    wide_float alignment = total;
    for (int i = 0; i < 4; i++) {
        const receiver *corner = square->corners[i];
        if (corner) {
            const wide_float cosine = wide3_dot(state->normal, wide3_splat(corner->normal));
            weights[i] = across[i & 1] * along[i >> 1] * likeness(state, corner, cosine, at->width, finest);
            present += weights[i];
            weights[i] = wide_keep(wide_mask_from_bits(in_sight[i]), weights[i]);
            total += weights[i];
            open += weights[i] * (corner->open + wide3_dot(state->normal, wide3_splat(corner->gradient)));
            clearance += weights[i] * wide_min(wide_splat(corner->clearance), most_clearance);
            alignment += weights[i] * cosine;
        }
    }
    // Cells above the finest must be clear of occluders, complete, and nearly flat.
    const wide_float bend =
        BEND * wide_clamp(LITTLE_BLOCKED / wide_at_least(total - open, 0.001F), 1, MOST_BENDS);
    const wide_float roomy = clearance * state->receivers->method.spread * ramp(total, 0.9F, 0.98F) *
                             wide_saturate(2.0F - (1.0F - alignment) / bend);
    const wide_float allowed =
        square->is_divided ? finest * DIVIDED : wide_max(finest, wide_min(roomy, finest * COARSEST));
    wide_float trust = ramp(at->width / allowed, 1 + LEVEL_BLEND, 1) * ramp(present, 0.1F, 0.25F);
    if (square->is_divided) {
        // Reaching past the receivers in sight would give a saw-toothed contact.
        trust *= ramp(total / present, 0.7F, 0.99F);
    }
    const wide_float share =
        wide_keep(lanes & wide_less(wide_splat(LEAST_WEIGHT), total), at->wanted * trust);
    const wide_float scale = share / wide_at_least(total, LEAST_WEIGHT);
    at->wanted -= share;
    state->open += open * scale;
    if (state->receivers->method.channel_count > 0 && wide_any(wide_is_positive(share))) {
        for (int i = 0; i < 4; i++) {
            if (square->corners[i]) {
                add_channels(state, square->corners[i], weights[i] * scale);
            }
        }
    }
}

// Returns the lanes whose cells are wide enough for floats to tell apart.
WIDE_INLINE wide_mask find_cells(const descent *state, int axis, rung *at) {
    at->width = LATTICE_UNIT * power_of_two(-at->level);
    const wide_float per_width = (1 / LATTICE_UNIT) * power_of_two(at->level);
    wide_float farthest = wide_splat(0);
    for (int i = 0; i < 3; i++) {
        const int along = (axis + 1 + i) % 3;
        const wide_float steps = state->place[along] * per_width;
        at->index[i] = wide_floor_to_int(steps);
        farthest = wide_max(farthest, wide_abs(steps));
        if (i < 2) {
            // The mesh's bounds cut the outermost cells short.
            const wide_float line = wide_from_int(at->index[i]);
            const wide_float start = wide_max(line, state->grid.low[along] * per_width);
            const wide_float end = wide_min(line + 1.0F, state->grid.high[along] * per_width);
            at->fraction[i] = wide_saturate((steps - start) / wide_at_least(end - start, 0x1p-20F));
        }
    }
    return wide_less(farthest, wide_splat(0x1p22F));
}

// Takes the lanes cell by cell: neighbouring pixels mostly share one.
WIDE_INLINE void add_level(descent *state, int axis, wide_int side, uint32_t lanes, rung *at) {
    const wide_int kind = at->level * 4 + side;
    while (lanes != 0) {
        const int lane = __builtin_ctz(lanes);
        const cell_address address = {state->query->instance,
                                      at->level[lane],
                                      axis,
                                      side[lane] & 2,
                                      side[lane] & 1,
                                      {at->index[0][lane], at->index[1][lane], at->index[2][lane]}};
        const wide_int differences = (kind ^ kind[lane]) | (at->index[0] ^ address.index[0]) |
                                     (at->index[1] ^ address.index[1]) | (at->index[2] ^ address.index[2]);
        const uint32_t sharing = lanes & wide_bits(wide_int_equal(differences, wide_int_splat(0)));
        const cell *square = field_cell(state->receivers, state->worker, &state->grid, &address);
        if (square) {
            add_cell(state, square, wide_mask_from_bits(sharing), at);
        }
        lanes &= ~sharing;
    }
}

// Returns what is left of `share` after the finest level.
static wide_float descend_axis(descent *state, int axis, wide_float facing, wide_float share) {
    const wide_float finest = state->footprint * state->receivers->method.spacing;
    const wide_int side = wide_int_load(state->query->back) |
                          wide_int_select(wide_is_negative(facing), wide_int_splat(2), wide_int_splat(0));
    // The first level whose cells can be trusted at all: one above the exponent of this ratio.
    const wide_float widest =
        wide_min(finest * (COARSEST * (1 + LEVEL_BLEND)), wide_splat(2 * state->grid.world_size));
    const wide_float ratio = wide_clamp(LATTICE_UNIT / widest, 0x1p-100F, 0x1p100F);
    rung at;
    at.level = ((wide_int)ratio >> 23) - 126;
    at.wanted = share;
    for (;; at.level += 1) {
        wide_mask exists = wide_int_less(at.level, wide_int_splat(LATTICE_MAX_LEVEL + 1));
        at.level = wide_int_min(at.level, wide_int_splat(LATTICE_MAX_LEVEL));
        exists &= find_cells(state, axis, &at);
        const uint32_t lanes =
            wide_bits(exists & wide_is_positive(at.wanted) & wide_less(narrowest_cell(state), at.width));
        if (lanes == 0) {
            return at.wanted;
        }
        add_level(state, axis, side, lanes, &at);
        if (!wide_any(wide_is_positive(at.wanted))) {
            return at.wanted;
        }
    }
}

// Returns the share that the lattice leaves unanswered.
static wide_float descend(descent *state, const instance_bvh *place, wide_mask lanes) {
    state->grid = lattice_of(state->receivers->occluders, state->query->instance);
    const wide_vec3 in_object = wide3_transform_direction(&place->object_from_world, state->position);
    const wide_float coordinates[3] = {in_object.x, in_object.y, in_object.z};
    const vec3 axes[3] = {place->world_from_object.x, place->world_from_object.y, place->world_from_object.z};
    wide_float facing[3];
    for (int axis = 0; axis < 3; axis++) {
        const lattice *grid = &state->grid;
        state->place[axis] =
            wide_clamp(coordinates[axis] * grid->length[axis], grid->low[axis], grid->high[axis]);
        facing[axis] = wide3_dot(state->normal, wide3_splat(vec3_scale(axes[axis], 1 / grid->length[axis])));
    }
    const wide_float most = wide_max(wide_abs(facing[0]), wide_max(wide_abs(facing[1]), wide_abs(facing[2])));
    wide_float shares[3];
    for (int axis = 0; axis < 3; axis++) {
        shares[axis] = wide_keep(lanes, ramp(most - wide_abs(facing[axis]), AXIS_BLEND, 0));
    }
    const wide_float total = wide_at_least(shares[0] + shares[1] + shares[2], 0.5F);
    const wide_float spacings =
        state->grid.world_size / (state->footprint * state->receivers->method.spacing);
    const wide_float worthwhile = ramp(spacings, SMALLEST, SMALLEST * (1 + LEVEL_BLEND));
    wide_float left = wide_keep(lanes, 1.0F - worthwhile);
    for (int axis = 0; axis < 3; axis++) {
        const wide_float share = shares[axis] / total * worthwhile;
        if (wide_any(wide_is_positive(share))) {
            left += descend_axis(state, axis, facing[axis], share);
        }
    }
    return left;
}

wide_float KERNEL(field_sample)(field *receivers, int worker, const ao_query *query, wide_float *channels) {
    descent state;
    state.receivers = receivers;
    state.worker = worker;
    state.query = query;
    state.position = wide3_load(query->position);
    state.normal = wide3_load(query->normal);
    state.footprint = wide_load(query->footprint);
    state.open = wide_splat(0);
    state.channels = channels;
    for (int i = 0; i < receivers->method.channel_count; i++) {
        channels[i] = wide_splat(0);
    }
    const wide_mask lanes = wide_first_lanes(query->count);
    const instance_bvh *place = &receivers->occluders->bvh->instances[query->instance];
    const wide_float unanswered =
        place->has_area ? descend(&state, place, lanes) : wide_keep(lanes, wide_splat(1));
    const wide_float left = ramp(unanswered, NEGLIGIBLE_SHARE, 1);
    const wide_float scale = (1.0F - left) / wide_at_least(1.0F - unanswered, LEAST_WEIGHT);
    state.open *= scale;
    for (int i = 0; i < receivers->method.channel_count; i++) {
        channels[i] *= scale;
    }
    FOR_EACH_BIT (lane, wide_bits(wide_is_positive(left))) {
        const receiver *own = field_pixel_receiver(receivers, worker, query, (int)lane);
        if (own) {
            const wide_float share = wide_keep(wide_mask_from_bits(1U << lane), left);
            state.open += share * own->open;
            add_channels(&state, own, share);
        }
    }
    // Shares add up to 1 only to within rounding, and an open point should be exactly open.
    return wide_select(wide_less(state.open, wide_splat(1 - 0x1p-18F)), wide_saturate(state.open),
                       wide_splat(1));
}
