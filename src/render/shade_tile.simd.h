// Shading what a tile shows into its colour buffer, once for each triangle in each pixel.
#ifndef RENDER_SHADE_TILE_SIMD_H
#define RENDER_SHADE_TILE_SIMD_H

#include "base/wide.h"
#include "render/tile.h"

typedef struct tile_context {
    const frame_job *job;
    tile_scratch *scratch;
    int worker;
} tile_context;

// A whole pixel shows one triangle in all its samples; the others are split.
typedef enum pixel_kinds {
    WHOLE_PIXELS = 1,
    SPLIT_PIXELS = 2,
    ALL_PIXELS = WHOLE_PIXELS | SPLIT_PIXELS
} pixel_kinds;

// Shades the samples that list entries `first` to `end` - 1, which are of one drawable, now own.
void KERNEL(shade_entries)(const tile_context *work, size_t first, size_t end, pixel_kinds kinds);

// Fragments of one drawable. The lanes from `count` on repeat an earlier one.
typedef struct tile_fragments {
    int count;
    wide_int pixel, coverage, triangle; // an index in the tile, a bit for each sample, and an id in the tile
} tile_fragments;

void KERNEL(shade_tile_fragments)(const tile_context *work, const tile_fragments *batch,
                                  wide_float channels[SHADED_CHANNELS]);

#endif
