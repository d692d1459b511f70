// Blending one billboard into a tile's canvas.
#ifndef RENDER_SPLAT_SIMD_H
#define RENDER_SPLAT_SIMD_H

#include "render/paint.simd.h"

// `area` is its part of the tile. Everything behind it must have been painted.
void KERNEL(paint_splat)(const painter *brush, const splat *board, pixel_rectangle area);

#endif
