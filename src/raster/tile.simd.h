// Walking a tile in blocks of one vector, clearing it, and asking it what is hidden.
#ifndef RASTER_TILE_SIMD_H
#define RASTER_TILE_SIMD_H

#include "base/wide_vector.h"
#include "raster/tile.h"

// A block is STRIP_WIDTH by BLOCK_HEIGHT pixels.
enum { BLOCK_HEIGHT = LANES / STRIP_WIDTH };

// Runs with (x, y) at the first pixel of each block that touches the rectangle.
// NOLINTBEGIN(bugprone-macro-parentheses): x and y are names
#define FOR_EACH_BLOCK(x, y, area)                                                                           \
    for (int x = (area).left & -STRIP_WIDTH; (x) <= (area).right; (x) += STRIP_WIDTH)                        \
        for (int y = (area).top & -BLOCK_HEIGHT; (y) <= (area).bottom; (y) += BLOCK_HEIGHT)
// NOLINTEND(bugprone-macro-parentheses)

WIDE_INLINE wide_int block_columns(void) {
    return wide_lane_numbers() & (STRIP_WIDTH - 1);
}

WIDE_INLINE wide_int block_rows(void) {
    return wide_lane_numbers() >> 2;
}

// In the view, for these indices in the tile.
WIDE_INLINE wide_vec2 pixel_centers(const raster_tile *tile, wide_int index) {
    return (wide_vec2){wide_from_int(TILE_X(index) + tile->x) + 0.5F,
                       wide_from_int(TILE_Y(index) + tile->y) + 0.5F};
}

WIDE_INLINE pixel_rectangle tile_area(const raster_tile *tile) {
    return (pixel_rectangle){0, 0, tile->width - 1, tile->height - 1};
}

// Empties a placed tile. Pixels past the view's edge are made nearer than anything, so that they stay empty.
void KERNEL(tile_clear)(raster_tile *tile);

// Whether every sample in `area` is in front of `nearest`.
bool KERNEL(tile_hides)(raster_tile *tile, pixel_rectangle area, float nearest);

#endif
