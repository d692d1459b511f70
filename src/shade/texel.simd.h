// Bilinear look-ups in one level of a texture, which may differ from lane to lane.
#ifndef SHADE_TEXEL_SIMD_H
#define SHADE_TEXEL_SIMD_H

#include "image/rgb9e5.simd.h"

typedef struct texture_level {
    wide_int start, stride;
    wide_float width, height;
} texture_level;

WIDE_INLINE texture_level level_of(const texture *map, wide_int level) {
    const wide_int width = wide_int_max(wide_int_splat(map->width) >> level, wide_int_splat(1));
    const wide_int height = wide_int_max(wide_int_splat(map->height) >> level, wide_int_splat(1));
    return (texture_level){wide_look_up(map->level_start, TEXTURE_MAX_LEVELS, level), width + 2,
                           wide_from_int(width), wide_from_int(height)};
}

// Into [0, 1], whatever comes in.
WIDE_INLINE wide_float wrap_coordinate(wide_float value, texture_wrap wrap) {
    if (wrap == WRAP_REPEAT) {
        value -= wide_from_int(wide_floor_to_int(value));
    } else if (wrap == WRAP_MIRROR) {
        value = wide_abs(value - 2.0F * wide_from_int(wide_floor_to_int(value * 0.5F + 0.5F)));
    }
    return wide_saturate(value);
}

WIDE_INLINE wide_vec2 wrap_uv(const texture *map, wide_vec2 uv) {
    return (wide_vec2){wrap_coordinate(uv.x, map->options.wrap_u),
                       wrap_coordinate(uv.y, map->options.wrap_v)};
}

// Places in a level count texels from the centre of its border's first, so that those from 0 to less than the
// level's size + 1 can be read.
WIDE_INLINE wide_vec2 place_in_level(const texture_level *level, wide_vec2 uv) {
    return (wide_vec2){uv.x * level->width + 0.5F, uv.y * level->height + 0.5F};
}

// The left ends of two rows of two texels, and the shares of the right and the lower ones.
typedef struct texel_square {
    wide_int upper_row, lower_row;
    wide_float right, lower;
} texel_square;

WIDE_INLINE texel_square square_at(const texture_level *level, wide_vec2 place) {
    const wide_int column = wide_truncate(place.x);
    const wide_int row = wide_truncate(place.y);
    const wide_int index = level->start + column + row * level->stride;
    return (texel_square){index, index + level->stride, place.x - wide_from_int(column),
                          place.y - wide_from_int(row)};
}

// Gives the nearest texel all the weight, in some lanes.
WIDE_INLINE void snap_square(texel_square *square, wide_mask lanes) {
    square->right = wide_select(lanes, wide_from_int(wide_truncate(square->right + 0.5F)), square->right);
    square->lower = wide_select(lanes, wide_from_int(wide_truncate(square->lower + 0.5F)), square->lower);
}

// With the filter for magnified texels.
WIDE_INLINE texel_square locate_texels(const texture *map, const texture_level *level, wide_vec2 place) {
    texel_square square = square_at(level, place);
    if (map->options.nearest) {
        snap_square(&square, wide_mask_from_bits(ALL_LANE_BITS));
    }
    return square;
}

// Each holds an upper and a lower texel.
typedef struct scalar_columns {
    wide_int left, right;
} scalar_columns;

WIDE_INLINE scalar_columns fetch_scalars(const texture *map, const texel_square *square) {
    scalar_columns columns;
    wide_gather_pairs(map->texels, square->upper_row, &columns.left, &columns.right);
    return columns;
}

WIDE_INLINE wide_float blend_scalars(scalar_columns columns, const texel_square *square) {
    const wide_float upper = wide_lerp(wide_from_int(columns.left & UINT16_MAX),
                                       wide_from_int(columns.right & UINT16_MAX), square->right);
    const wide_float lower =
        wide_lerp(wide_from_int((wide_int)((wide_uint)columns.left >> 16)),
                  wide_from_int((wide_int)((wide_uint)columns.right >> 16)), square->right);
    return wide_lerp(upper, lower, square->lower) * (1.0F / UINT16_MAX);
}

// In codes, or for colours in codes squared; y is left where it lies in the word.
WIDE_INLINE wide_vec3 unpack_texel(wide_int texel, bool is_color) {
    const wide_vec3 codes = {wide_from_int(texel & TEXEL_XY_MAX),
                             wide_from_int(texel & TEXEL_XY_MAX << TEXEL_Y_SHIFT),
                             wide_from_int((wide_int)((wide_uint)texel >> TEXEL_Z_SHIFT))};
    return is_color ? wide3_multiply(codes, codes) : codes;
}

WIDE_INLINE wide_vec3 blend_triple_pair(const texture *map, wide_int index, wide_float right, bool is_color) {
    wide_int first;
    wide_int second;
    wide_gather_pairs(map->texels, index, &first, &second);
    return wide3_lerp(unpack_texel(first, is_color), unpack_texel(second, is_color), right);
}

WIDE_INLINE wide_vec3 bilinear_triple(const texture *map, const texel_square *square, bool is_color) {
    const wide_vec3 codes =
        wide3_lerp(blend_triple_pair(map, square->upper_row, square->right, is_color),
                   blend_triple_pair(map, square->lower_row, square->right, is_color), square->lower);
    const vec3 per_code = {1.0F / TEXEL_XY_MAX, 1.0F / (TEXEL_XY_MAX << TEXEL_Y_SHIFT), 1.0F / TEXEL_Z_MAX};
    return wide3_multiply(codes, wide3_splat(is_color ? vec3_multiply(per_code, per_code) : per_code));
}

WIDE_INLINE wide_vec3 blend_rgb9e5_pair(const texture *map, wide_int index, wide_float right) {
    wide_int first;
    wide_int second;
    wide_gather_pairs(map->texels, index, &first, &second);
    return wide3_lerp(rgb9e5_unpack(first), rgb9e5_unpack(second), right);
}

WIDE_INLINE wide_vec3 bilinear_rgb9e5(const texture *map, const texel_square *square) {
    return wide3_lerp(blend_rgb9e5_pair(map, square->upper_row, square->right),
                      blend_rgb9e5_pair(map, square->lower_row, square->right), square->lower);
}

#endif
