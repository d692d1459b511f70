// Shading what a tile shows into its canvas, once for each triangle in each pixel.
#ifndef RENDER_PAINT_SIMD_H
#define RENDER_PAINT_SIMD_H

#include "base/wide.h"
#include "render/tile.h"

typedef struct painter {
    const frame_job *job;
    tile_scratch *scratch;
    int worker;
} painter;

// A whole pixel shows one triangle in all its samples; the others are split.
typedef enum pixel_kinds {
    WHOLE_PIXELS = 1,
    SPLIT_PIXELS = 2,
    ALL_PIXELS = WHOLE_PIXELS | SPLIT_PIXELS
} pixel_kinds;

// Paints the samples that list entries `first` to `end` - 1, which are of one drawable, now own.
void KERNEL(paint_entries)(const painter *brush, size_t first, size_t end, pixel_kinds kinds);

// Fragments of one drawable. The lanes from `count` on repeat an earlier one.
typedef struct tile_fragments {
    int count;
    wide_int pixel, coverage, triangle; // an index in the tile, a bit for each sample, and an id in the tile
} tile_fragments;

void KERNEL(shade_tile_fragments)(const painter *brush, const tile_fragments *batch,
                                  wide_float channels[SHADED_CHANNELS]);

#endif
