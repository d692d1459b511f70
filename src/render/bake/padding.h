// Growing a texture's UV islands, so that filtering at their borders finds no background.
#ifndef RENDER_BAKE_PADDING_H
#define RENDER_BAKE_PADDING_H

#include "base/context.h"

#define EMPTY_TEXEL (-1.0F)

// Each pass gives the empty texels the mean of their neighbours that are not, across the edges too. Returns
// `texels` or a copy in `memory`.
const float *pad_islands(pool *workers, arena *memory, float *texels, int width, int height, int passes,
                         tsr_error *error);

// Where a repeating texture has a row or a column.
static inline int wrap_texel(int place, int size) {
    return (place % size + size) % size;
}

#endif
