#include "shade/sampler.simd.h"

#include "raster/tile.h"

enum { CACHED_TEXELS = 1 << 18 }; // so many stay in the second-level cache

// For values from 1; within 0.008, exact at powers of two, and rising throughout.
WIDE_INLINE wide_float rough_log2(wide_float value) {
    const wide_float rest = wide_from_int((wide_int)value & 0x7fffff) * 0x1p-23F;
    return wide_from_int(((wide_int)value >> 23) - 127) + rest + 0.3466F * rest * (1.0F - rest);
}

WIDE_INLINE wide_mask nearest_lanes(const texture_options *options, wide_float longer_squared) {
    const bool minified = texture_minifies_nearest(options);
    if (options->nearest == minified) {
        return wide_mask_from_bits(minified ? ALL_LANE_BITS : 0);
    }
    return minified ? wide_less(wide_splat(1), longer_squared)
                    : wide_less_equal(longer_squared, wide_splat(1));
}

// Several taps would smooth a texture that asks for plain texels.
static bool takes_one_tap(const texture_options *options) {
    return texture_minifies_nearest(options) &&
           (options->nearest || options->no_mipmaps || options->nearest_level);
}

void KERNEL(measure_footprint)(footprint *area, const material_map *map, const varying2 *uv, int anisotropy) {
    const texture *image = map->texture;
    const wide_vec2 dx = map_direction(map, uv->dx);
    const wide_vec2 dy = map_direction(map, uv->dy);
    const wide_vec2 across = {dx.x * (float)image->width, dx.y * (float)image->height}; // in texels
    const wide_vec2 down = {dy.x * (float)image->width, dy.y * (float)image->height};
    const wide_float across_squared = across.x * across.x + across.y * across.y;
    const wide_float down_squared = down.x * down.x + down.y * down.y;
    const wide_float longer_squared = wide_clamp(wide_max(across_squared, down_squared), 1, 0x1p40F);

    area->nearest = nearest_lanes(&image->options, longer_squared);
    area->taps = wide_splat(1);
    area->length = (wide_vec2){wide_splat(0), wide_splat(0)};
    wide_float tap_squared = longer_squared;
    if (anisotropy > 1 && !takes_one_tap(&image->options)) {
        // The footprint's width is its area over its length, and never less than a texel.
        const wide_float longer = wide_sqrt(longer_squared);
        const wide_float covered = wide_max(wide_abs(across.x * down.y - across.y * down.x), longer);
        const wide_float ratio = wide_clamp(longer_squared / covered, 1, (float)anisotropy);
        const wide_mask along_dx = wide_less(down_squared, across_squared);
        area->taps = wide_from_int(wide_floor_int(ratio + 0.75F));
        const wide_mask spread = wide_less(wide_splat(1), area->taps);
        area->length = (wide_vec2){wide_keep(spread, wide_select(along_dx, dx.x, dy.x)),
                                   wide_keep(spread, wide_select(along_dx, dx.y, dy.y))};
        tap_squared = longer_squared / (ratio * ratio);
    }
    const wide_float level = wide_clamp(0.5F * rough_log2(tap_squared), 0, (float)(image->level_count - 1));
    area->level = wide_floor_int(image->options.nearest_level ? level + 0.5F : level);
    area->next_share = image->options.nearest_level ? wide_splat(0) : level - wide_from_int(area->level);
}

WIDE_INLINE void add_look_up(look_up_plan *plan, const texture_level *level, wide_vec2 wrapped,
                             wide_float weight) {
    plan->squares[plan->count] = square_at(level, place_in_level(level, wrapped));
    plan->weights[plan->count++] = weight;
}

// Skipping the coarser level or a tap for a whole vector gives the same bits as weighting it by zero.
void KERNEL(plan_look_ups)(look_up_plan *plan, const material_map *map, const footprint *area,
                           const wide_vec2 *uv) {
    const texture *image = map->texture;
    const wide_vec2 center = map_place(map, *uv);
    const bool blends = wide_any(wide_is_positive(area->next_share));
    const texture_level finer = level_of(image, area->level);
    const texture_level coarser =
        blends ? level_of(image, wide_int_min(area->level + 1, wide_int_splat(image->level_count - 1)))
               : finer;
    const wide_float per_tap = 1.0F / area->taps;
    plan->count = 0;
    wide_mask wanted = wide_mask_from_bits(ALL_LANE_BITS);
    for (int tap = 0; wide_any(wanted); wanted = wide_less(wide_splat((float)++tap), area->taps)) {
        const wide_vec2 wrapped =
            wrap_uv(image, wide2_add_scaled(center, area->length, ((float)tap + 0.5F) * per_tap - 0.5F));
        const wide_float weight = wide_keep(wanted, per_tap);
        add_look_up(plan, &finer, wrapped, weight - weight * area->next_share);
        if (blends) {
            add_look_up(plan, &coarser, wrapped, weight * area->next_share);
        }
    }
    if (wide_any(area->nearest)) {
        for (int i = 0; i < plan->count; i++) {
            snap_square(&plan->squares[i], area->nearest);
        }
    }
}

WIDE_INLINE wide_vec3 bilinear(const texture *image, const texel_square *square, texture_format format) {
    return format == TEXTURE_SCALAR   ? wide3_grey(blend_scalars(fetch_scalars(image, square), square))
           : format == TEXTURE_RGB9E5 ? bilinear_rgb9e5(image, square)
                                      : bilinear_triple(image, square, format == TEXTURE_COLOR);
}

// Blocks of pixels go down a strip, and then down the next. No processor foresees the texels that those
// strips will want, so each row of a block asks for an upper and a lower one, further on the way that its
// pixels go.
WIDE_INLINE void prefetch_ahead(const texture *image, const look_up_plan *plan) {
    const wide_int column = wide_lane_numbers() & (STRIP_WIDTH - 1);
    const wide_int leftmost = wide_lane_numbers() - column;
    const wide_int last = wide_int_splat(image->level_start[image->level_count - 1]);
    for (const texel_square *square = plan->squares; square < plan->squares + plan->count; square++) {
        const wide_int across = wide_permute(square->upper_row, leftmost + (STRIP_WIDTH - 1)) -
                                wide_permute(square->upper_row, leftmost);
        const wide_int here =
            wide_int_select(wide_int_equal(column, wide_int_splat(0)), square->upper_row, square->lower_row);
        const wide_int ahead = wide_int_min(wide_int_max(here + across * 3, wide_int_splat(0)), last);
        for (int lane = 0; lane < LANES; lane += STRIP_WIDTH) {
            __builtin_prefetch(image->texels + ahead[lane], 0, 2);
            __builtin_prefetch(image->texels + ahead[lane + 1], 0, 2);
        }
    }
}

// Summing differences from the first look-up keeps an even area exact, however the weights round.
WIDE_INLINE wide_vec3 filter(const texture *image, const look_up_plan *plan, texture_format format) {
    const wide_vec3 first = bilinear(image, &plan->squares[0], format);
    wide_vec3 sum = first;
    for (int i = 1; i < plan->count; i++) {
        sum = wide3_add_scaled(sum, wide3_subtract(bilinear(image, &plan->squares[i], format), first),
                               plan->weights[i]);
    }
    return sum;
}

wide_vec3 KERNEL(read_texture)(const texture *image, const look_up_plan *plan) {
    if (image->width * image->height > CACHED_TEXELS) {
        prefetch_ahead(image, plan);
    }
    switch (image->options.format) {
    case TEXTURE_COLOR:
        return filter(image, plan, TEXTURE_COLOR);
    case TEXTURE_VECTOR:
        return filter(image, plan, TEXTURE_VECTOR);
    case TEXTURE_RGB9E5:
        return filter(image, plan, TEXTURE_RGB9E5);
    default:
        return filter(image, plan, TEXTURE_SCALAR);
    }
}
