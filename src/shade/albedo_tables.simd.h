// Looking up directional albedos.
#ifndef SHADE_ALBEDO_TABLES_SIMD_H
#define SHADE_ALBEDO_TABLES_SIMD_H

#include "base/wide.h"
#include "shade/albedo_tables.h"

typedef struct albedo_place {
    wide_int cell;
    wide_float across, down;
} albedo_place;

WIDE_INLINE albedo_place albedo_place_of(wide_float cosine, wide_float roughness) {
    const wide_float x = wide_sqrt(wide_saturate(cosine)) * (float)(ALBEDO_COLUMNS - 1);
    const wide_float y = wide_saturate(roughness) * (float)(ALBEDO_ROWS - 1);
    const wide_int column = wide_int_min(wide_truncate(x), wide_int_splat(ALBEDO_COLUMNS - 2));
    const wide_int row = wide_int_min(wide_truncate(y), wide_int_splat(ALBEDO_ROWS - 2));
    return (albedo_place){row * ALBEDO_COLUMNS + column, x - wide_from_int(column), y - wide_from_int(row)};
}

static inline wide_float albedo_at(const float *layer, const albedo_place *place) {
    const wide_int below = place->cell + ALBEDO_COLUMNS;
    return wide_lerp(
        wide_lerp(wide_gather(layer, place->cell), wide_gather(layer + 1, place->cell), place->across),
        wide_lerp(wide_gather(layer, below), wide_gather(layer + 1, below), place->across), place->down);
}

static inline wide_float glass_albedo_at(const float *table, albedo_place place, wide_float eta) {
    const wide_float amplitude = wide_clamp((eta - 1.0F) / (eta + 1.0F) * (1 / GLASS_REACH), -1, 1);
    const wide_float root = wide_sqrt(wide_abs(amplitude));
    const wide_float z =
        (wide_select(wide_is_negative(amplitude), -root, root) + 1.0F) * ((GLASS_LAYERS - 1) / 2.0F);
    const wide_int layer = wide_int_min(wide_truncate(z), wide_int_splat(GLASS_LAYERS - 2));
    place.cell += layer * ALBEDO_CELLS;
    return wide_lerp(albedo_at(table, &place), albedo_at(table + ALBEDO_CELLS, &place),
                     z - wide_from_int(layer));
}

#endif
