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

void KERNEL(mip_reduce_row)(const mip_level *fine, const mip_level *coarse, int y) {
    for (int first = 0; first < coarse->width; first += LANES) {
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
