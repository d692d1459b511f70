// Halving a texture's level: each texel becomes the mean of the area that it covers, in linear light.
#ifndef IMAGE_MIPMAP_H
#define IMAGE_MIPMAP_H

#include "image/texture.h"

// The largest codes of a texel's fields.
enum { TEXEL_XY_MAX = 2047, TEXEL_Z_MAX = 1023, TEXEL_Y_SHIFT = 11, TEXEL_Z_SHIFT = 22 };

// RGB9E5, as in OpenGL: three mantissas from bit 0, each times 2^(the top five bits - RGB9E5_BIAS).
enum { RGB9E5_BITS = 9, RGB9E5_MANTISSA_MAX = 511, RGB9E5_BIAS = 24, RGB9E5_MAX = 65408 };

// One level of a texture. Its size leaves the border out.
typedef struct mip_level {
    texture_format format;
    int width, height;
    uint32_t *texels; // from the border's first
} mip_level;

static inline uint32_t *mip_texel(const mip_level *level, int x, int y) {
    return level->texels + (y + 1) * (ptrdiff_t)(level->width + 2) + x + 1;
}

KERNEL_DECLARE(void, mip_reduce_row, const mip_level *fine, const mip_level *coarse, int y);

// Gives each scalar of a row, and of its border, the one below it.
KERNEL_DECLARE(void, mip_pair_row, const mip_level *level, int y);

// From a row of an 8-bit RGB or RGBA image of the level's size. `table` has the grey texel for each value,
// and a scalar takes `channel`.
KERNEL_DECLARE(void, mip_convert_row, const tsr_image *image, int channel, const uint32_t *table,
               const mip_level *level, int y);

// From a row of a float image of the level's size.
KERNEL_DECLARE(void, mip_pack_rgb9e5_row, const tsr_image *image, const mip_level *level, int y);

#endif
