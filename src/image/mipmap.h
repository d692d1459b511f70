// Halving a texture's level: each texel becomes the mean of the area that it covers, in linear light.
#ifndef IMAGE_MIPMAP_H
#define IMAGE_MIPMAP_H

#include "image/texture.h"

// The largest codes of a texel's fields.
enum { TEXEL_XY_MAX = 2047, TEXEL_Z_MAX = 1023, TEXEL_Y_SHIFT = 11, TEXEL_Z_SHIFT = 22 };

// One level of a texture, inside its border.
typedef struct mip_level {
    texture_format format;
    int width, height;
    size_t texel_size, row_size; // bytes
    char *origin;                // texel (0, 0)
} mip_level;

static inline char *mip_texel(const mip_level *level, int x, int y) {
    return level->origin + y * (ptrdiff_t)level->row_size + x * (ptrdiff_t)level->texel_size;
}

KERNEL_DECLARE(void, mip_reduce_row, const mip_level *fine, const mip_level *coarse, int y);

#endif
