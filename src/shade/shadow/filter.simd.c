// Reading shadow maps. Each texel is compared with the receiver's own plane at that texel, not with one
// depth, so a filter of any width needs no more bias than a single tap. The bias can be slight, because a
// texel that rounding or a curve puts above the plane costs only a ray.
#include "shade/shadow/receive.simd.h"
#include "shade/shadow/window.simd.h"

enum { BLOCKER_TAPS = 16, PENUMBRA_TAPS = 32 };
static const float BIAS_TEXELS = 0.3F;
static const float FLATTEST_COSINE = 0.05F;
static const float LONGEST_TEXEL = 4; // in pixels, on the receiver; a longer one may miss what would show
static const float NARROWEST_PENUMBRA = 1.5F; // the radius in texels below which taps cannot resolve one

WIDE_INLINE map_point project(const frame_lighting *lighting, const shadow_section *section,
                              const shadow_receiver *plane) {
    const view *eye = &section->view;
    const bool perspective = view_is_perspective(eye);
    const wide_vec3 offset = wide3_subtract(plane->position, wide3_splat(eye->eye));
    const wide_float z = wide3_dot(offset, wide3_splat(eye->forward));
    const wide_float per_z = perspective ? 1.0F / wide_at_least(z, eye->near) : wide_splat(1);
    const wide_float texels_a_unit = per_z * eye->scale;

    // The plane's distance from the light; for the sun, the cosine between them.
    const wide_float facing = -wide3_dot(plane->normal, perspective ? offset : wide3_splat(eye->forward));
    const wide_float flattest = perspective ? z * FLATTEST_COSINE : wide_splat(FLATTEST_COSINE);
    const wide_float per_texel = 1.0F / (wide_max(facing, flattest) * eye->scale);
    const wide_float rounding = 4 * FLT_EPSILON * wide3_largest(wide3_abs(plane->position));

    // A texel lies long on a plane that the light grazes, unless the camera sees it as flatly.
    const wide_float foreshortening = wide_abs(wide3_dot(plane->point->wo, plane->normal));
    const wide_float texels_a_pixel = plane->point->pixel_size * texels_a_unit * (facing * per_z);
    return (map_point){
        .texels = lighting->atlas->texels + section->offset,
        .view = eye,
        .x = wide3_dot(offset, wide3_splat(eye->right)) * texels_a_unit,
        .y = wide3_dot(offset, wide3_splat(eye->down)) * texels_a_unit,
        .z = z,
        .nearness = (perspective ? per_z : -z) + per_texel * (BIAS_TEXELS + rounding * texels_a_unit),
        .slope_x = -wide3_dot(plane->normal, wide3_splat(eye->right)) * per_texel,
        .slope_y = -wide3_dot(plane->normal, wide3_splat(eye->down)) * per_texel,
        .is_grazed = wide_less(facing, flattest),
        .is_fine = wide_less(2.0F * foreshortening, plane->point->pixel_size * texels_a_unit),
        .texels_a_unit = texels_a_unit,
        .is_coarse = wide_less(texels_a_pixel * LONGEST_TEXEL, wide_at_least(foreshortening, 0.5F)),
    };
}

// Far outside the section, these stay just outside it.
WIDE_INLINE wide_int texel_at(wide_float from_center, float center) {
    return wide_floor_int(wide_clamp(from_center, -0x1p20F, 0x1p20F)) + (int32_t)center;
}

// A map is too large for the cache, and its rows run any way across the picture. The first lanes are usually
// neighbours in a row of pixels, so they point to what the strips to come will read.
WIDE_INLINE void prefetch_ahead(const map_point *at) {
    const float ahead = 12;
    const view *eye = at->view;
    const int x =
        (int)clamp_float(lerp_float(at->x[0], at->x[1], ahead) + eye->center.x, 0, (float)(eye->width - 1));
    const int y =
        (int)clamp_float(lerp_float(at->y[0], at->y[1], ahead) + eye->center.y, 0, (float)(eye->height - 3));
    for (int row = y; row < y + 3; row++) {
        __builtin_prefetch(&at->texels[row * eye->width + x]);
    }
}

// What the 3 by 3 texels around each point hold. Outside the section there are no casters.
typedef struct neighborhood {
    wide_mask is_dark, is_mixed;
} neighborhood;

WIDE_INLINE neighborhood read_neighborhood(const map_point *at, wide_mask lanes) {
    const view *eye = at->view;
    const wide_int column = texel_at(at->x, eye->center.x);
    const wide_int row = texel_at(at->y, eye->center.y);
    const wide_int left = wide_int_clamp(column - 1, 0, eye->width - 3);
    const wide_int top = wide_int_clamp(row - 1, 0, eye->height - 3);
    const wide_mask inside = lanes & wide_int_equal(left, column - 1) & wide_int_equal(top, row - 1);
    if (!wide_any(inside)) {
        return (neighborhood){inside, inside};
    }
    prefetch_ahead(at);
    const wide_vec2 past = {at->x - wide_from_int(column - (int32_t)eye->center.x),
                            at->y - wide_from_int(row - (int32_t)eye->center.y)};
    wide_float plane = at->nearness + at->slope_x * (0.5F - past.x) - at->slope_y * (0.5F + past.y);
    wide_int index = top * eye->width + left;
    wide_mask all = inside;
    wide_mask any = wide_mask_from_bits(0);
    wide_int bits = wide_int_splat(0);
    for (int i = 0; i < 3; i++) {
        wide_float casters[4];
        wide_gather_rows(at->texels, index, casters);
        const wide_mask above[3] = {wide_less(plane - at->slope_x, casters[0]), wide_less(plane, casters[1]),
                                    wide_less(plane + at->slope_x, casters[2])};
        all &= above[0] & above[1] & above[2];
        any |= above[0] | above[1] | above[2];
        bits |= (wide_int)casters[0] | (wide_int)casters[1] | (wide_int)casters[2];
        plane += at->slope_y;
        index += eye->width;
    }
    const wide_mask is_sure = wide_int_equal(bits & DOUBT_BIT, wide_int_splat(0));
    return (neighborhood){all, inside & ~all & (any | ~is_sure)};
}

// In texels, for a change of the point's weights.
WIDE_INLINE wide_vec2 texel_step(const map_point *at, const surface *point, wide_vec2 change) {
    const view *eye = at->view;
    const wide_vec3 step = wide3_scale(surface_step(point, change), at->texels_a_unit);
    const wide_float deeper =
        wide3_dot(step, wide3_splat(eye->forward)) * (view_is_perspective(eye) ? 1 / eye->scale : 0);
    return (wide_vec2){wide3_dot(step, wide3_splat(eye->right)) - at->x * deeper,
                       wide3_dot(step, wide3_splat(eye->down)) - at->y * deeper};
}

// Those of the lanes for which the texels around some sample differ from those around the point.
static wide_mask samples_differ(const map_point *at, const surface *point, wide_mask is_dark,
                                wide_mask lanes) {
    const pixel_samples *samples = point->samples;
    const wide_vec2 across = texel_step(at, point, point->weights.dx);
    const wide_vec2 down = texel_step(at, point, point->weights.dy);
    wide_mask differ = wide_mask_from_bits(0);
    map_point moved = *at;
    for (int i = 0; i < samples->pattern->count; i++) {
        const wide_float x = (float)samples->pattern->x[i] / SAMPLE_GRID - samples->off_center.x;
        const wide_float y = (float)samples->pattern->y[i] / SAMPLE_GRID - samples->off_center.y;
        const wide_vec2 shift = {across.x * x + down.x * y, across.y * x + down.y * y};
        moved.x = at->x + shift.x;
        moved.y = at->y + shift.y;
        moved.nearness = at->nearness + at->slope_x * shift.x + at->slope_y * shift.y;
        const wide_mask covered = lanes & wide_int_less(wide_int_splat(0), samples->coverage & (1 << i));
        const neighborhood around = read_neighborhood(&moved, covered);
        differ |= covered & (around.is_mixed | (around.is_dark ^ is_dark));
    }
    return differ;
}

// Whether the texel `reach` texels along `direction` holds a caster, and its nearness.
WIDE_INLINE wide_mask tap(const map_point *at, wide_vec2 direction, wide_float reach, wide_float *caster) {
    const view *eye = at->view;
    const wide_int across = texel_at(at->x + direction.x * reach, 0);
    const wide_int down = texel_at(at->y + direction.y * reach, 0);
    const wide_int column = across + (int32_t)eye->center.x;
    const wide_int row = down + (int32_t)eye->center.y;
    const wide_int x = wide_int_clamp(column, 0, eye->width - 1);
    const wide_int y = wide_int_clamp(row, 0, eye->height - 1);
    *caster = wide_gather(at->texels, y * eye->width + x);
    const wide_float plane = at->nearness + at->slope_x * (wide_from_int(across) + 0.5F - at->x) +
                             at->slope_y * (wide_from_int(down) + 0.5F - at->y);
    return wide_int_equal(x, column) & wide_int_equal(y, row) &
           wide_less(wide_max(plane, at->nearness), *caster);
}

// The radius of the widest penumbra that can reach each point, from the tiles around it.
WIDE_INLINE wide_float search_radius(const map_point *at, const prepared_light *lamp) {
    const view *eye = at->view;
    const wide_int column = texel_at(at->x, eye->center.x);
    const wide_int row = texel_at(at->y, eye->center.y);
    const wide_int x = wide_int_clamp(column, 0, eye->width - 1);
    const wide_int y = wide_int_clamp(row, 0, eye->height - 1);
    const wide_float outside =
        wide_max(wide_abs(wide_from_int(column - x)), wide_abs(wide_from_int(row - y)));
    const wide_int tile = (wide_int)((wide_uint)y / TILE_SIDE) * tiles_across(eye->width) +
                          (wide_int)((wide_uint)x / TILE_SIDE);
    const float *planes = at->texels + (size_t)eye->width * (size_t)eye->height;
    const bool is_one_tile = wide_all(wide_int_equal(tile, wide_int_splat(tile[0])));
    wide_float radius = wide_splat(0);
    for (int tiles = 1; tiles <= PENUMBRA_TILES; tiles++) {
        const float *nearest = planes + (size_t)tiles * view_tile_count(eye);
        const wide_float wider = penumbra_radius(
            at, lamp, is_one_tile ? wide_splat(nearest[tile[0]]) : wide_gather(nearest, tile));
        radius = wide_select(wide_less(wide_splat((float)(tiles - 1) * TILE_SIDE), wider), wider, radius);
    }
    return wide_keep(wide_less(outside, radius), radius);
}

// The mean radius of the penumbras that the points are in.
static wide_float find_penumbra(const map_point *at, const prepared_light *lamp, wide_int seed,
                                wide_float search) {
    wide_float found = wide_splat(0);
    wide_float radius_sum = wide_splat(0);
    spiral points = spiral_start(seed, BLOCKER_TAPS);
    for (int i = 0; i < BLOCKER_TAPS; i++) {
        // Denser towards the middle, where the casters that touch the receiver are.
        const wide_float reach = search * sqrtf((float)i / BLOCKER_TAPS);
        wide_float caster;
        const wide_mask blocked = tap(at, spiral_next(&points), reach, &caster);
        const wide_float radius = penumbra_radius(at, lamp, caster);
        const wide_mask matters =
            blocked & wide_less_equal(reach * sqrtf((float)i / BLOCKER_TAPS), radius * 1.5F + 1.0F);
        found += wide_keep(matters, wide_splat(1));
        radius_sum += wide_keep(matters, radius);
    }
    return radius_sum / wide_at_least(found, 1);
}

// Fernando's percentage-closer soft shadows (2005). Their taps can reach around a wall that is right beside
// the point, so light at a point that is itself in the dark is doubtful, and the outermost open tap is
// checked.
static void filter_penumbra(const map_point *at, wide_int seed, wide_float radius, wide_mask lanes,
                            wide_mask may_be_dark, map_verdict *verdict) {
    wide_float lit = wide_splat(0);
    wide_vec2 open = {0};
    spiral points = spiral_start(seed, PENUMBRA_TAPS);
    for (int i = 0; i < PENUMBRA_TAPS; i++) {
        const wide_vec2 direction = spiral_next(&points);
        wide_float caster;
        const wide_mask blocked = tap(at, direction, radius, &caster);
        lit += wide_keep(~blocked, wide_splat(1.0F / PENUMBRA_TAPS));
        open =
            (wide_vec2){wide_select(blocked, open.x, direction.x), wide_select(blocked, open.y, direction.y)};
    }
    const wide_vec3 check = wide3_add_scaled(wide3_scale(wide3_splat(at->view->right), open.x),
                                             wide3_splat(at->view->down), open.y);
    verdict->light = wide_select(lanes, lit, verdict->light);
    verdict->check = wide3_select(lanes, check, verdict->check);
    verdict->doubtful |= lanes & may_be_dark & wide_is_positive(lit);
}

// For a light with a size. Takes the lanes that it has settled out of `lanes`, and returns what is around the
// rest.
WIDE_INLINE neighborhood judge_penumbras(const map_point *at, const prepared_light *lamp, wide_int seed,
                                         wide_mask *lanes, map_verdict *verdict) {
    const wide_float search = search_radius(at, lamp);
    const wide_mask too_wide = *lanes & wide_less(wide_splat(PENUMBRA_TEXELS), search);
    verdict->unmapped |= too_wide;
    *lanes &= ~too_wide;
    verdict->undecided |= *lanes & at->is_grazed & wide_is_positive(search);
    wide_mask soft = *lanes & ~at->is_grazed & wide_less(wide_splat(NARROWEST_PENUMBRA), search);
    if (!wide_any(soft)) {
        return read_neighborhood(at, *lanes);
    }

    // Whether a dark point with coarse texels is doubtful depends on its penumbra.
    const wide_mask none = wide_mask_from_bits(0);
    const window_verdict all_around = KERNEL(shadow_window)(at, lamp, search, *lanes);
    if (all_around == WINDOW_LIT || (all_around == WINDOW_DARK && !wide_any(soft & at->is_coarse))) {
        return (neighborhood){all_around == WINDOW_DARK ? *lanes : none, none};
    }
    const neighborhood around = read_neighborhood(at, *lanes);
    const wide_float radius = find_penumbra(at, lamp, seed, search);
    soft &= wide_less(wide_splat(NARROWEST_PENUMBRA), radius);
    if (wide_any(soft)) {
        filter_penumbra(at, seed, radius, soft, around.is_dark | around.is_mixed, verdict);
    }
    *lanes &= ~soft;
    return around;
}

static void judge(const map_point *at, const prepared_light *lamp, const surface *point, wide_mask lanes,
                  map_verdict *verdict) {
    const bool has_size = lamp->source_radius > 0;
    const neighborhood around =
        has_size ? judge_penumbras(at, lamp, point->seed, &lanes, verdict) : read_neighborhood(at, lanes);
    if (!has_size && point->samples && point->samples->pattern->count > 1) {
        const wide_mask spread = lanes & at->is_fine & ~around.is_mixed;
        verdict->undecided |= wide_any(spread) ? samples_differ(at, point, around.is_dark, spread) : spread;
    }
    verdict->light = wide_keep(~(lanes & around.is_dark), verdict->light);
    verdict->undecided |= lanes & around.is_mixed;
    verdict->doubtful |= lanes & ~verdict->undecided & (at->is_coarse | at->is_grazed);
}

void KERNEL(shadow_from_maps)(const frame_lighting *lighting, const prepared_light *lamp,
                              const shadow_receiver *plane, wide_mask lanes, map_verdict *verdict) {
    *verdict = (map_verdict){.light = wide_splat(1)};
    const wide_float pixel_size = plane->point->pixel_size;
    for (int i = 0; i < lamp->sections->count && wide_any(lanes); i++) {
        const shadow_section *section = &lamp->sections->sections[i];
        wide_mask within = lanes & wide_less_equal(wide_splat(section->least_pixel), pixel_size) &
                           wide_less(pixel_size, wide_splat(section->most_pixel));
        if (!wide_any(within)) {
            continue;
        }
        const map_point at = project(lighting, section, plane);
        within &= wide_less(wide_splat(section->low.x), at.x) & wide_less(at.x, wide_splat(section->high.x)) &
                  wide_less(wide_splat(section->low.y), at.y) & wide_less(at.y, wide_splat(section->high.y)) &
                  wide_less(wide_splat(section->view.near), at.z);
        if (section->view.width > 0 && wide_any(within)) {
            judge(&at, lamp, plane->point, within, verdict);
        }
        lanes &= ~within;
    }
    verdict->unmapped |= lanes;
}
