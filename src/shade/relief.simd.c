// Follows Kaneko et al. (2001) for one step, McGuire and McGuire (2005) for steep parallax, and Tatarchuk
// (2006) for parallax occlusion, whose last interval we narrow before intersecting it.
#include "shade/relief.simd.h"

#include "image/ceilings.h"
#include "shade/sampler.simd.h"

enum { FEWEST_LAYERS = 4, MOST_LAYERS = 96, NARROWINGS = 2, MOST_SHADOW_STEPS = 12, PROBES = 4 };
static const float TEXELS_A_LAYER = 2;
static const float FEWEST_TO_SKIP = 12; // fewer layers are as quick to probe

// Flatter rays would cross the whole texture; they are treated as having this sine.
static const float FLATTEST_RAY = 0.1F;

WIDE_INLINE wide_mask is_readable(const texture_level *level, wide_vec2 place) {
    return wide_less_equal(wide_splat(0), place.x) & wide_less(place.x, level->width + 1.0F) &
           wide_less_equal(wide_splat(0), place.y) & wide_less(place.y, level->height + 1.0F);
}

static void wrap_strays(const relief *field, wide_vec2 *places, int count) {
    const texture_level *level = &field->level;
    for (wide_vec2 *place = places; place < places + count; place++) {
        const wide_vec2 uv = {(place->x - 0.5F) / level->width, (place->y - 0.5F) / level->height};
        const wide_vec2 wrapped = place_in_level(level, wrap_uv(field->map->texture, uv));
        const wide_mask stays = is_readable(level, *place);
        *place =
            (wide_vec2){wide_select(stays, place->x, wrapped.x), wide_select(stays, place->y, wrapped.y)};
    }
}

// The relief's depths at up to PROBES multiples of `step` from the point seen, which are in order along it.
// One look-up is mostly waiting, and several together wait as one.
WIDE_INLINE void depths_along(const relief *field, wide_vec2 step, const wide_float *multiples, int count,
                              wide_float *depths) {
    wide_vec2 places[PROBES];
    for (int i = 0; i < count; i++) {
        places[i] = wide2_add_scaled(field->at, step, multiples[i]);
    }
    if (!wide_all(is_readable(&field->level, places[0]) & is_readable(&field->level, places[count - 1]))) {
        wrap_strays(field, places, count);
    }
    texel_square squares[PROBES];
    for (int i = 0; i < count; i++) {
        squares[i] = locate_texels(field->map->texture, &field->level, places[i]);
    }
    scalar_columns columns[PROBES];
    for (int i = 0; i < count; i++) {
        columns[i] = fetch_scalars(field->map->texture, &squares[i]);
    }
    for (int i = 0; i < count; i++) {
        depths[i] = 1.0F - blend_scalars(columns[i], &squares[i]);
    }
}

static wide_float depth_along(const relief *field, const wide_vec2 *step, wide_float multiple) {
    wide_float depth;
    depths_along(field, *step, &multiple, 1, &depth);
    return depth;
}

static void four_depths_along(const relief *field, const wide_vec2 *step, const wide_float multiples[PROBES],
                              wide_float depths[PROBES]) {
    depths_along(field, *step, multiples, PROBES, depths);
}

// How far the mesh's UVs move along `direction` while it rises through the whole relief.
WIDE_INLINE wide_vec2 uv_across_relief(const relief *field, wide_vec3 direction) {
    const wide_float length =
        field->material->height_scale / wide_at_least(wide3_dot(direction, field->normal), FLATTEST_RAY);
    return (wide_vec2){wide3_dot(field->gradients.u, direction) * length,
                       wide3_dot(field->gradients.v, direction) * length};
}

WIDE_INLINE wide_vec2 in_texels(const relief *field, wide_vec2 uv_step) {
    const wide_vec2 step = map_direction(field->map, uv_step);
    return (wide_vec2){step.x * field->level.width, step.y * field->level.height};
}

WIDE_INLINE wide_float length_of(wide_vec2 step) {
    return wide_sqrt(step.x * step.x + step.y * step.y);
}

WIDE_INLINE wide_float whole_steps(wide_float wanted, int fewest, int most) {
    return wide_from_int(wide_nearest_int(wide_clamp(wanted, (float)fewest, (float)most)));
}

// A ray's depth, and its height above the relief there.
typedef struct ray_point {
    wide_float depth, clearance;
} ray_point;

WIDE_INLINE ray_point choose(wide_mask mask, ray_point yes, ray_point no) {
    return (ray_point){wide_select(mask, yes.depth, no.depth),
                       wide_select(mask, yes.clearance, no.clearance)};
}

WIDE_INLINE wide_float crossing_depth(ray_point above, ray_point below) {
    return wide_lerp(above.depth, below.depth,
                     wide_saturate(above.clearance / (above.clearance - below.clearance)));
}

// A depth down to which the rays are sure to stay above the relief, or else 0. Each radius of a cell takes a
// ray to its ceiling or to its side, whichever comes first.
WIDE_INLINE wide_float clear_depth(const relief *field, wide_int level, wide_vec2 descent) {
    const float rounding = 0.25F; // in texels
    const texture *heights = field->map->texture;
    const wide_int start = wide_look_up(heights->ceiling_start, TEXTURE_MAX_LEVELS, level);
    const wide_int stride = CEILING_CELLS(field->level.stride - 2);
    const wide_float depth_a_texel = 1.0F / wide_max(wide_abs(descent.x), wide_abs(descent.y));
    const wide_int x = wide_truncate(wide_min(wide_at_least(field->at.x, 0), field->level.width));
    const wide_int y = wide_truncate(wide_min(wide_at_least(field->at.y, 0), field->level.height));
    const wide_int ceilings = wide_int_gather(heights->ceilings, start + (y >> CEILING_CELL_BITS) * stride +
                                                                     (x >> CEILING_CELL_BITS));
    wide_float clear = wide_splat(0);
    for (int radius = 0; radius < CEILING_RADII; radius++) {
        const wide_float side = depth_a_texel * ((float)(CEILING_CELL << radius) - rounding);
        const wide_float ceiling = wide_from_int(ceilings >> 8 * radius & UINT8_MAX) * (1.0F / 256);
        clear = wide_max(clear, wide_min(side, ceiling));
    }
    return clear;
}

// The depth at which the ray first meets the relief, when it moves by `descent` on its way to the bottom.
static wide_float march(const relief *field, wide_int level, const wide_vec2 *descent) {
    const int fixed = field->material->relief_steps;
    const wide_float layer_count =
        fixed > 0 ? wide_splat((float)fixed)
                  : whole_steps(length_of(*descent) * (1 / TEXELS_A_LAYER), FEWEST_LAYERS, MOST_LAYERS);
    const wide_float thickness = 1.0F / layer_count;

    // The layers before a clear one change nothing.
    wide_float layer = wide_splat(0);
    if (field->map->texture->ceilings && wide_any(wide_less(wide_splat(FEWEST_TO_SKIP), layer_count))) {
        layer = wide_from_int(wide_truncate(clear_depth(field, level, *descent) * layer_count));
    }

    // No clearance is left past a depth of 1, so the loop ends.
    ray_point above = {wide_splat(0), wide_splat(0)};
    ray_point below = above;
    wide_mask falling = wide_mask_from_bits(ALL_LANE_BITS);
    for (; wide_any(falling); layer += (float)PROBES) {
        wide_float layers[PROBES];
        wide_float depths[PROBES];
        for (int i = 0; i < PROBES; i++) {
            layers[i] = thickness * (layer + (float)i);
        }
        depths_along(field, *descent, layers, PROBES, depths);
        for (int i = 0; i < PROBES; i++) {
            above.clearance = wide_select(falling, below.clearance, above.clearance);
            below = choose(falling, (ray_point){layers[i], depths[i] - layers[i]}, below);
            falling &= wide_less(layers[i], depths[i]);
        }
    }
    if (field->material->relief == RELIEF_STEEP) {
        return wide_min(below.depth, wide_splat(1));
    }
    above.depth = wide_at_least(below.depth - thickness, 0);
    for (int narrowing = 0; narrowing < NARROWINGS && fixed == 0; narrowing++) {
        const wide_float depth = (above.depth + below.depth) * 0.5F;
        const ray_point middle = {depth, depth_along(field, descent, depth) - depth};
        const wide_mask clear = wide_is_positive(middle.clearance);
        above = choose(clear, middle, above);
        below = choose(clear, below, middle);
    }
    return crossing_depth(above, below);
}

void KERNEL(relief_find)(relief *field, const surface *point, wide_int level, wide_vec2 *uv) {
    field->material = point->object->material;
    field->map = &field->material->maps[MAP_HEIGHT];
    field->normal = point->normal;
    field->gradients = KERNEL(surface_uv_gradients)(point, field->map->uv_set);
    field->depth = wide_splat(0);

    // Starting in the first copy of a repeating map spares most later look-ups their wrapping.
    const texture *heights = field->map->texture;
    wide_vec2 start = map_place(field->map, *uv);
    if (heights->options.wrap_u == WRAP_REPEAT && heights->options.wrap_v == WRAP_REPEAT) {
        start = wrap_uv(heights, start);
    }
    field->level = level_of(heights, level);
    field->at = place_in_level(&field->level, start);

    const relief_mode mode = field->material->relief;
    if (mode == RELIEF_NONE || mode == RELIEF_DISPLACE) {
        return;
    }
    const wide_vec2 ascent = uv_across_relief(field, point->wo);
    const wide_vec2 uv_descent = {-ascent.x, -ascent.y};
    const wide_vec2 descent = in_texels(field, uv_descent);
    field->depth =
        mode == RELIEF_PARALLAX ? depth_along(field, &descent, wide_splat(0)) : march(field, level, &descent);
    field->at = wide2_add_scaled(field->at, descent, field->depth);
    *uv = wide2_add_scaled(*uv, uv_descent, field->depth);
}

// How much deeper the relief is one step on than one step back.
static wide_float deepening(const relief *field, float across, float down) {
    const wide_float multiples[2] = {wide_splat(-1), wide_splat(1)};
    wide_float depths[2];
    depths_along(field, (wide_vec2){wide_splat(across), wide_splat(down)}, multiples, 2, depths);
    return depths[1] - depths[0];
}

wide_vec3 KERNEL(relief_normal)(const relief *field) {
    const float half_scale = 0.5F * field->material->height_scale;
    const wide_vec2 slope = {deepening(field, 1, 0) * field->level.width * half_scale,
                             deepening(field, 0, 1) * field->level.height * half_scale};

    // The normal leans towards where the relief gets deeper.
    const uv_transform *transform = &field->map->transform;
    const wide_float along_u = slope.x * transform->u_axis.x + slope.y * transform->u_axis.y;
    const wide_float along_v = slope.x * transform->v_axis.x + slope.y * transform->v_axis.y;
    return wide3_normalize(wide3_add_scaled(wide3_add_scaled(field->normal, field->gradients.u, along_u),
                                            field->gradients.v, along_v));
}

wide_float KERNEL(relief_light)(const relief *field, const wide_vec3 *to_light, wide_mask lanes) {
    // A ray that passes this share of its rise under the relief is in full shadow; the edge is soft.
    const float penumbra = 0.25F;
    const wide_vec2 ascent = in_texels(field, uv_across_relief(field, *to_light));
    const wide_float groups = whole_steps(length_of(ascent) * field->depth * (1 / (TEXELS_A_LAYER * PROBES)),
                                          1, (float)MOST_SHADOW_STEPS / PROBES);
    const wide_float rise_a_step = field->depth / (groups * (float)PROBES);

    wide_float deepest = wide_splat(0);
    for (int group = 0; wide_any(lanes); lanes &= wide_less(wide_splat((float)++group), groups)) {
        wide_float rises[PROBES];
        wide_float depths[PROBES];
        for (int i = 0; i < PROBES; i++) {
            rises[i] = rise_a_step * ((float)(group * PROBES + i) + 0.5F);
        }
        four_depths_along(field, &ascent, rises, depths);
        for (int i = 0; i < PROBES; i++) {
            deepest = wide_max(deepest, wide_keep(lanes, field->depth - rises[i] - depths[i]));
        }
    }
    return 1.0F - wide_saturate(deepest / (field->depth * penumbra + 0.02F));
}

// A horizon that rises with slope s leaves 1 / (1 + s^2) of its slice of the cosine-weighted sky open. Each
// of six slices is judged as far away as the relief is deep, and once nearer.
wide_float KERNEL(relief_openness)(const relief *field) {
    static const vec2 lines[] = {{1, 0}, {0.5F, 0.866F}, {-0.5F, 0.866F}};
    const float near_share = 0.4F;
    const wide_float multiples[PROBES] = {wide_splat(-1), wide_splat(-near_share), wide_splat(near_share),
                                          wide_splat(1)};
    const wide_float u_reach = wide3_length(field->gradients.u) * field->material->height_scale;
    const wide_float v_reach = wide3_length(field->gradients.v) * field->material->height_scale;
    wide_float open = wide_splat(0);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const wide_vec2 step = in_texels(field, (wide_vec2){u_reach * lines[i].x, v_reach * lines[i].y});
        wide_float depths[PROBES];
        four_depths_along(field, &step, multiples, depths);
        for (int side = 0; side < 2; side++) {
            const wide_float near = (field->depth - depths[1 + side]) * (1 / near_share);
            const wide_float slope = wide_at_least(wide_max(near, field->depth - depths[side ? 3 : 0]), 0);
            open += 1.0F / (1.0F + slope * slope);
        }
    }
    const size_t slices = 2 * COUNT_OF(lines);
    return 1.0F - (1.0F - open / (float)slices) * field->material->relief_cavity;
}
