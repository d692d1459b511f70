#include "image/mipmap.h"

#include "image/image.h"
#include "image/rgb9e5.simd.h"

// Along a side of `size` texels, coarse texel i covers parts of fine texels 2i, 2i + 1 and, if odd, 2i + 2.
static int tap_count(int size) {
    return size == 1 ? 1 : 2 + size % 2;
}

WIDE_INLINE wide_float tap_weight(int size, wide_int index, int tap) {
    if (tap_count(size) < 3) {
        return wide_splat(1.0F / (float)tap_count(size));
    }
    const int half = size / 2;
    return wide_from_int(tap == 0 ? half - index : tap == 1 ? wide_int_splat(half) : index + 1) / (float)size;
}

WIDE_INLINE wide_int load_texels(const uint32_t *texels) {
    return wide_int_load((const int32_t *)texels);
}

// In codes, or for colour their squares.
WIDE_INLINE wide_vec3 unpack(texture_format format, wide_int texels) {
    if (format == TEXTURE_SCALAR) {
        return wide3_grey(wide_from_int(texels & UINT16_MAX));
    }
    if (format == TEXTURE_RGB9E5) {
        return rgb9e5_unpack(texels);
    }
    const wide_vec3 codes = {wide_from_int(texels & TEXEL_XY_MAX),
                             wide_from_int(texels >> TEXEL_Y_SHIFT & TEXEL_XY_MAX),
                             wide_from_int(texels >> TEXEL_Z_SHIFT & TEXEL_Z_MAX)};
    return format == TEXTURE_COLOR ? wide3_multiply(codes, codes) : codes;
}

WIDE_INLINE wide_uint to_code(texture_format format, wide_float value) {
    return (wide_uint)wide_nearest_int(format == TEXTURE_COLOR ? wide_sqrt(value) : value);
}

WIDE_INLINE void store(texture_format format, wide_vec3 mean, uint32_t *texels, int count) {
    wide_uint codes = format == TEXTURE_RGB9E5 ? rgb9e5_pack(mean) : to_code(format, mean.x);
    if (format == TEXTURE_COLOR || format == TEXTURE_VECTOR) {
        codes |= to_code(format, mean.y) << TEXEL_Y_SHIFT | to_code(format, mean.z) << TEXEL_Z_SHIFT;
    }
    memcpy(texels, &codes, (size_t)count * sizeof *texels);
}

// Any sizes, and any number of texels up to LANES.
static void reduce_texels(const mip_level *fine, const mip_level *coarse, int first, int y) {
    const wide_int x = wide_int_min(first + wide_lane_numbers(), wide_int_splat(coarse->width - 1));
    const wide_int offsets = x * (int32_t)(2 * sizeof(uint32_t));
    wide_vec3 mean = wide3_grey(wide_splat(0));
    for (int row = 0; row < tap_count(fine->height); row++) {
        const wide_float row_weight = tap_weight(fine->height, wide_int_splat(y), row);
        for (int column = 0; column < tap_count(fine->width); column++) {
            const wide_int texels = wide_gather_bytes(mip_texel(fine, column, 2 * y + row), offsets);
            mean = wide3_add_scaled(mean, unpack(fine->format, texels),
                                    row_weight * tap_weight(fine->width, x, column));
        }
    }
    store(fine->format, mean, mip_texel(coarse, first, y), min_int(LANES, coarse->width - first));
}

// The same for `count` texels, a multiple of LANES, where both sides are even. Scaling by a quarter is exact,
// so it can come last.
WIDE_INLINE void reduce_squares(texture_format format, const uint32_t *upper, const uint32_t *lower,
                                uint32_t *coarse, int count) {
    for (ptrdiff_t x = 0; x < count; x += LANES) {
        wide_int texels[4];
        wide_unzip(load_texels(upper + 2 * x), load_texels(upper + 2 * x + LANES), &texels[0], &texels[1]);
        wide_unzip(load_texels(lower + 2 * x), load_texels(lower + 2 * x + LANES), &texels[2], &texels[3]);
        wide_vec3 sum = unpack(format, texels[0]);
        for (int i = 1; i < 4; i++) {
            sum = wide3_add(sum, unpack(format, texels[i]));
        }
        store(format, wide3_scale(sum, wide_splat(0.25F)), coarse + x, LANES);
    }
}

void KERNEL(mip_reduce_row)(const mip_level *fine, const mip_level *coarse, int y) {
    int first = 0;
    if (fine->width % 2 == 0 && fine->height % 2 == 0 && fine->format != TEXTURE_RGB9E5) {
        const uint32_t *upper = mip_texel(fine, 0, 2 * y);
        const uint32_t *lower = mip_texel(fine, 0, 2 * y + 1);
        first = coarse->width & -LANES;
        if (fine->format == TEXTURE_COLOR) {
            reduce_squares(TEXTURE_COLOR, upper, lower, mip_texel(coarse, 0, y), first);
        } else if (fine->format == TEXTURE_VECTOR) {
            reduce_squares(TEXTURE_VECTOR, upper, lower, mip_texel(coarse, 0, y), first);
        } else {
            reduce_squares(TEXTURE_SCALAR, upper, lower, mip_texel(coarse, 0, y), first);
        }
    }
    for (; first < coarse->width; first += LANES) {
        reduce_texels(fine, coarse, first, y);
    }
}

void KERNEL(mip_pair_row)(const mip_level *level, int y) {
    uint32_t *row = mip_texel(level, -1, y);
    const uint32_t *below = mip_texel(level, -1, y + 1);
    const int count = level->width + 2;
    int x = 0;
    for (; x + LANES <= count; x += LANES) {
        const wide_uint pairs =
            ((wide_uint)load_texels(row + x) & UINT16_MAX) | (wide_uint)load_texels(below + x) << 16;
        wide_int_store((int32_t *)row + x, (wide_int)pairs);
    }
    for (; x < count; x++) {
        row[x] = (row[x] & UINT16_MAX) | below[x] << 16;
    }
}

void KERNEL(mip_convert_row)(const tsr_image *image, int channel, const uint32_t *table,
                             const mip_level *level, int y) {
    const uint8_t *pixel = image_row(image, y);
    const ptrdiff_t step = image->channels;
    uint32_t *texel = mip_texel(level, 0, y);
    const uint32_t *end = texel + level->width;
    if (level->format == TEXTURE_SCALAR) {
#pragma GCC unroll 4
        for (pixel += channel; texel < end; texel++, pixel += step) {
            *texel = table[*pixel];
        }
        return;
    }
    const uint32_t mask = TEXEL_XY_MAX;
#pragma GCC unroll 4
    for (; texel < end; texel++, pixel += step) {
        *texel = (table[pixel[0]] & mask) | (table[pixel[1]] & mask << TEXEL_Y_SHIFT) |
                 (table[pixel[2]] & mask << TEXEL_Z_SHIFT);
    }
}

void KERNEL(mip_pack_rgb9e5_row)(const tsr_image *image, const mip_level *level, int y) {
    const float *row = image_row(image, y);
    const int step = image->channels >= 3; // from one colour to the next
    for (int first = 0; first < level->width; first += LANES) {
        const wide_int red =
            wide_int_min(first + wide_lane_numbers(), wide_int_splat(level->width - 1)) * image->channels;
        const wide_vec3 color = {wide_gather(row, red), wide_gather(row, red + step),
                                 wide_gather(row, red + 2 * step)};
        store(TEXTURE_RGB9E5, color, mip_texel(level, first, y), min_int(LANES, level->width - first));
    }
}
