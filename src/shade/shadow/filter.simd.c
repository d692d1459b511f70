// Reading shadow maps. Each texel is compared with the receiver's own plane at that texel, not with one
// depth, so a filter of any width needs no more bias than a single tap: a caster counts once it stands about
// a texel above the plane. That leaves neither acne nor a gap at the foot of things, at any scale.
#include "shade/shadow/receive.simd.h"

enum { BLOCKER_TAPS = 16, PENUMBRA_TAPS = 32 };
static const float BIAS_TEXELS = 0.8F;
static const float FLATTEST_COSINE = 0.05F;

// The receiver's plane in a section, raised by the bias.
typedef struct map_point {
    const float *texels;
    const view *view;
    wide_float x, y; // in texels
    wide_float z;
    wide_float nearness, slope_x, slope_y;
} map_point;

WIDE_INLINE map_point project(const frame_lighting *lighting, const shadow_section *section,
                              const shadow_receiver *plane) {
    const view *eye = &section->view;
    const bool perspective = view_is_perspective(eye);
    const wide_vec3 offset = wide3_subtract(plane->position, wide3_splat(eye->eye));
    const wide_float z = wide3_dot(offset, wide3_splat(eye->forward));
    const wide_float per_z = perspective ? 1.0F / wide_at_least(z, eye->near) : wide_splat(1);
    const wide_float texels_a_unit = per_z * eye->scale;

    // The plane's distance from the light; for the sun, the cosine between them.
    const wide_float facing =
        perspective ? wide_max(-wide3_dot(plane->normal, offset), z * FLATTEST_COSINE)
                    : wide_at_least(-wide3_dot(plane->normal, wide3_splat(eye->forward)), FLATTEST_COSINE);
    const wide_float per_texel = 1.0F / (facing * eye->scale);
    return (map_point){
        .texels = lighting->atlas->texels + section->offset,
        .view = eye,
        .x = wide3_dot(offset, wide3_splat(eye->right)) * texels_a_unit + eye->center.x,
        .y = wide3_dot(offset, wide3_splat(eye->down)) * texels_a_unit + eye->center.y,
        .z = z,
        .nearness =
            (perspective ? per_z : -z) + per_texel * (BIAS_TEXELS + lighting->rounding * texels_a_unit),
        .slope_x = -wide3_dot(plane->normal, wide3_splat(eye->right)) * per_texel,
        .slope_y = -wide3_dot(plane->normal, wide3_splat(eye->down)) * per_texel,
    };
}

// The quadratic B-spline's weights for three texels, when the point is `past` the middle one's start.
WIDE_INLINE wide_vec3 spline_weights(wide_float past) {
    const wide_float first = 0.5F * (1.0F - past) * (1.0F - past);
    const wide_float last = 0.5F * past * past;
    return (wide_vec3){first, 1.0F - first - last, last};
}

// A map is too large for the cache, and its rows run any way across the picture. The first lanes are usually
// neighbours in a row of pixels, so they point to what the strips to come will read.
WIDE_INLINE void prefetch_ahead(const map_point *at) {
    const float ahead = 12;
    const int width = at->view->width;
    const int x = (int)clamp_float(lerp_float(at->x[0], at->x[1], ahead), 0, (float)(width - 1));
    const int y = (int)clamp_float(lerp_float(at->y[0], at->y[1], ahead), 0, (float)(at->view->height - 3));
    for (int row = y; row < y + 3; row++) {
        __builtin_prefetch(&at->texels[row * width + x]);
    }
}

// The shadowed share under a 3 by 3 filter. Outside the section there are no casters.
WIDE_INLINE wide_float hard_shadow(const map_point *at) {
    const wide_int column = wide_floor_to_int(at->x);
    const wide_int row = wide_floor_to_int(at->y);
    const wide_int left = wide_int_clamp(column - 1, 0, at->view->width - 3);
    const wide_int top = wide_int_clamp(row - 1, 0, at->view->height - 3);
    const wide_mask inside = wide_int_equal(left, column - 1) & wide_int_equal(top, row - 1);
    if (!wide_any(inside)) {
        return wide_splat(0);
    }
    prefetch_ahead(at);
    const wide_vec2 past = {at->x - wide_from_int(column), at->y - wide_from_int(row)};
    const wide_vec3 across = spline_weights(past.x);
    const wide_vec3 down = spline_weights(past.y);
    const wide_float row_weights[3] = {down.x, down.y, down.z};

    wide_float plane = at->nearness + at->slope_x * (0.5F - past.x) - at->slope_y * (0.5F + past.y);
    wide_int index = top * at->view->width + left;
    wide_float shadow = wide_splat(0);
    for (int i = 0; i < 3; i++) {
        wide_float casters[4];
        wide_gather_rows(at->texels, index, casters);
        shadow += row_weights[i] * (wide_keep(wide_less(plane - at->slope_x, casters[0]), across.x) +
                                    wide_keep(wide_less(plane, casters[1]), across.y) +
                                    wide_keep(wide_less(plane + at->slope_x, casters[2]), across.z));
        plane += at->slope_y;
        index += at->view->width;
    }
    return wide_keep(inside, shadow);
}

// Whether the texel `reach` texels along `direction` holds a caster, and its nearness.
WIDE_INLINE wide_mask tap(const map_point *at, wide_vec2 direction, wide_float reach, wide_float *caster) {
    const wide_int column = wide_floor_to_int(at->x + direction.x * reach);
    const wide_int row = wide_floor_to_int(at->y + direction.y * reach);
    const wide_int x = wide_int_clamp(column, 0, at->view->width - 1);
    const wide_int y = wide_int_clamp(row, 0, at->view->height - 1);
    *caster = wide_gather(at->texels, y * at->view->width + x);
    const wide_float plane = at->nearness + at->slope_x * (wide_from_int(x) + 0.5F - at->x) +
                             at->slope_y * (wide_from_int(y) + 0.5F - at->y);
    return wide_int_equal(x, column) & wide_int_equal(y, row) &
           wide_less(wide_max(plane, at->nearness), *caster);
}

// The radius, in texels, over which a caster of this nearness is spread by the light's size.
WIDE_INLINE wide_float penumbra_radius(const map_point *at, const prepared_light *lamp, wide_float caster) {
    const float widest = view_is_perspective(at->view) ? SOFT_OVERLAP * at->view->scale : FLT_MAX;
    return wide_clamp((caster - at->nearness) * (lamp->source_radius * at->view->scale), 0, widest);
}

WIDE_INLINE wide_mask reaches_section(const map_point *at, wide_float radius) {
    const wide_vec2 half = {wide_splat(0.5F * (float)at->view->width),
                            wide_splat(0.5F * (float)at->view->height)};
    return wide_less(wide_abs(at->x - half.x), half.x + radius) &
           wide_less(wide_abs(at->y - half.y), half.y + radius);
}

// Fernando's percentage-closer soft shadows (2005): find how far away the casters are, and filter that
// widely.
static wide_float soft_shadow(const map_point *at, const shadow_section *section, const prepared_light *lamp,
                              wide_int seed) {
    const wide_float nearest_caster = view_is_perspective(at->view)
                                          ? 1.0F / wide_max(wide_splat(section->caster_z), at->z * 0.25F)
                                          : wide_splat(-section->caster_z);
    const wide_float search_radius = penumbra_radius(at, lamp, nearest_caster);
    if (!wide_any(reaches_section(at, search_radius + 1.0F))) {
        return wide_splat(0);
    }
    wide_float caster;
    wide_float found = wide_splat(0);
    wide_float radius_sum = wide_splat(0);
    spiral points = spiral_start(seed, BLOCKER_TAPS);
    for (int i = 0; i < BLOCKER_TAPS; i++) {
        // Denser towards the middle, where the casters that touch the receiver are.
        const wide_float reach = search_radius * sqrtf((float)i / BLOCKER_TAPS);
        const wide_mask blocked = tap(at, spiral_next(&points), reach, &caster);
        const wide_float radius = penumbra_radius(at, lamp, caster);
        const wide_mask matters =
            blocked & wide_less_equal(reach * sqrtf((float)i / BLOCKER_TAPS), radius * 1.5F + 1.0F);
        found += wide_keep(matters, wide_splat(1));
        radius_sum += wide_keep(matters, radius);
    }
    const wide_float radius = radius_sum / wide_at_least(found, 1);
    const wide_float softness = wide_saturate(radius - 1.0F);
    const wide_float hard = hard_shadow(at);
    if (!wide_any(wide_is_positive(softness))) {
        return hard;
    }
    wide_float shadowed = wide_splat(0);
    points = spiral_start(seed, PENUMBRA_TAPS);
    for (int i = 0; i < PENUMBRA_TAPS; i++) {
        shadowed +=
            wide_keep(tap(at, spiral_next(&points), radius, &caster), wide_splat(1.0F / PENUMBRA_TAPS));
    }
    return wide_lerp(hard, shadowed, softness);
}

WIDE_INLINE wide_float fade(depth_range range, wide_float depth) {
    return range.start < range.end ? wide_saturate((depth - range.start) * (1 / (range.end - range.start)))
                                   : wide_splat(range.start < 0 ? 1.0F : 0.0F);
}

WIDE_INLINE wide_int cube_face(wide_vec3 offset) {
    const wide_vec3 size = {wide_abs(offset.x), wide_abs(offset.y), wide_abs(offset.z)};
    const wide_mask along_x = wide_less(wide_max(size.y, size.z), size.x);
    const wide_mask along_y = wide_less(size.z, size.y);
    const wide_float major = wide_select(along_x, offset.x, wide_select(along_y, offset.y, offset.z));
    const wide_int axis = wide_int_select(along_x, wide_int_splat(0),
                                          wide_int_select(along_y, wide_int_splat(2), wide_int_splat(4)));
    return wide_int_select(wide_is_negative(major), axis + 1, axis);
}

// How much of each point's shadow this section decides.
WIDE_INLINE wide_float section_share(const shadow_section *section, const shadow_receiver *plane) {
    if (section->face < 0) {
        return fade(section->fade_in, plane->depth) - fade(section->fade_out, plane->depth);
    }
    const wide_int face = cube_face(wide3_subtract(plane->position, wide3_splat(section->view.eye)));
    return wide_keep(wide_int_equal(face, wide_int_splat(section->face)), wide_splat(1));
}

wide_float KERNEL(shadow_from_maps)(const frame_lighting *lighting, const prepared_light *lamp,
                                    const shadow_receiver *plane, wide_mask lanes) {
    wide_float shadow = wide_splat(0);
    for (int i = 0; i < lamp->sections->count; i++) {
        const shadow_section *section = &lamp->sections->sections[i];
        const wide_float share = section_share(section, plane);
        const wide_mask within = lanes & wide_is_positive(share);
        if (wide_any(within)) {
            const map_point at = project(lighting, section, plane);
            const wide_float here =
                lamp->source_radius > 0 ? soft_shadow(&at, section, lamp, plane->seed) : hard_shadow(&at);
            shadow += wide_keep(within, share * here);
        }
    }
    return wide_saturate(1.0F - shadow);
}
