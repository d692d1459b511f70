// Blending one billboard into a tile's colour buffer.
#ifndef RENDER_SPLAT_SIMD_H
#define RENDER_SPLAT_SIMD_H

#include "render/shade_tile.simd.h"

// `area` is its part of the tile. Everything behind it must have been shaded.
void KERNEL(draw_splat)(const tile_context *work, const splat *board, pixel_rectangle area);

#endif
