#include "shade/sampler.simd.h"

#include "shade/texel.simd.h"

// For values from 1; within 0.008, exact at powers of two, and rising throughout.
WIDE_INLINE wide_float rough_log2(wide_float value) {
    const wide_float rest = wide_from_int((wide_int)value & 0x7fffff) * 0x1p-23F;
    return wide_from_int(((wide_int)value >> 23) - 127) + rest + 0.3466F * rest * (1.0F - rest);
}

footprint KERNEL(map_footprint)(const material_map *map, const varying2 *uv, int anisotropy) {
    const texture *image = map->texture;
    const wide_vec2 dx = map_direction(map, uv->dx);
    const wide_vec2 dy = map_direction(map, uv->dy);
    const wide_vec2 across = {dx.x * (float)image->width, dx.y * (float)image->height}; // in texels
    const wide_vec2 down = {dy.x * (float)image->width, dy.y * (float)image->height};
    const wide_float across_squared = across.x * across.x + across.y * across.y;
    const wide_float down_squared = down.x * down.x + down.y * down.y;
    const wide_float longer_squared = wide_clamp(wide_max(across_squared, down_squared), 1, 0x1p40F);

    const wide_vec2 moved = map_direction(map, uv->at);
    footprint area = {.center = {moved.x + map->transform.offset.x, moved.y + map->transform.offset.y},
                      .taps = wide_splat(1)};
    wide_float tap_squared = longer_squared;
    if (anisotropy > 1 && !image->options.nearest) {
        // The footprint's width is its area over its length, and never less than a texel.
        const wide_float longer = wide_sqrt(longer_squared);
        const wide_float covered = wide_max(wide_abs(across.x * down.y - across.y * down.x), longer);
        const wide_float ratio = wide_clamp(longer_squared / covered, 1, (float)anisotropy);
        const wide_mask along_dx = wide_less(down_squared, across_squared);
        area.taps = wide_from_int(wide_floor_int(ratio + 0.75F));
        const wide_mask spread = wide_less(wide_splat(1), area.taps);
        area.length = (wide_vec2){wide_keep(spread, wide_select(along_dx, dx.x, dy.x)),
                                  wide_keep(spread, wide_select(along_dx, dx.y, dy.y))};
        tap_squared = longer_squared / (ratio * ratio);
    }
    const wide_float level = wide_clamp(0.5F * rough_log2(tap_squared), 0, (float)(image->level_count - 1));
    area.level = wide_floor_int(level);
    area.next_share = level - wide_from_int(area.level);
    return area;
}

WIDE_INLINE wide_vec3 bilinear(const texture *image, const texture_level *level, wide_vec2 wrapped,
                               texture_format format) {
    return format == TEXTURE_SCALAR ? wide3_grey(bilinear_scalar(image, level, wrapped))
                                    : bilinear_triple(image, level, wrapped, format == TEXTURE_COLOR);
}

// Skipping the coarser level or a tap for a whole vector gives the same bits as weighting it by zero.
WIDE_INLINE wide_vec3 filter(const texture *image, const footprint *area, texture_format format) {
    const bool blends = wide_any(wide_is_positive(area->next_share));
    const texture_level finer = level_of(image, area->level);
    const texture_level coarser =
        blends ? level_of(image, wide_int_min(area->level + 1, wide_int_splat(image->level_count - 1)))
               : finer;
    const wide_float weight = 1.0F / area->taps;
    wide_vec3 sum = {0};
    for (int tap = 0;; tap++) {
        const wide_mask wanted = wide_less(wide_splat((float)tap), area->taps);
        if (!wide_any(wanted)) {
            return sum;
        }
        const wide_vec2 wrapped =
            wrap_uv(image, wide2_add_scaled(area->center, area->length, ((float)tap + 0.5F) * weight - 0.5F));
        wide_vec3 value = bilinear(image, &finer, wrapped, format);
        if (blends) {
            value = wide3_lerp(value, bilinear(image, &coarser, wrapped, format), area->next_share);
        }
        sum = wide3_add_scaled(sum, value, wide_keep(wanted, weight));
    }
}

wide_vec3 KERNEL(sample_map)(const material_map *map, const varying2 *uv, int anisotropy) {
    const footprint area = KERNEL(map_footprint)(map, uv, anisotropy);
    switch (map->texture->options.format) {
    case TEXTURE_COLOR:
        return filter(map->texture, &area, TEXTURE_COLOR);
    case TEXTURE_VECTOR:
        return filter(map->texture, &area, TEXTURE_VECTOR);
    default:
        return filter(map->texture, &area, TEXTURE_SCALAR);
    }
}
