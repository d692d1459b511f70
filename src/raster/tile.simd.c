#include "raster/tile.simd.h"

void KERNEL(tile_clear)(raster_tile *tile) {
    const pixel_rectangle whole = {0, 0, TILE_SIDE - 1, TILE_SIDE - 1};
    const int sample_count = tile->samples->count;
    const float least = view_least_nearness(tile->view);
    const wide_int columns_left = tile->width - block_columns();
    const wide_int rows_left = tile->height - block_rows();
    FOR_EACH_BLOCK (x, y, whole) {
        const wide_mask inside =
            wide_int_less(wide_int_splat(x), columns_left) & wide_int_less(wide_int_splat(y), rows_left);
        const wide_float nearness = wide_select(inside, wide_splat(least), wide_splat(INFINITY));
        for (int sample = 0; sample < sample_count; sample++) {
            wide_store(&tile->nearness[sample][TILE_INDEX(x, y)], nearness);
            wide_int_store(&tile->triangle[sample][TILE_INDEX(x, y)], wide_int_splat(NO_TRIANGLE));
        }
    }
    tile->farthest = least;
    tile->farthest_is_stale = false;
}

static void refresh_farthest(raster_tile *tile) {
    wide_float farthest = wide_splat(INFINITY);
    for (int sample = 0; sample < tile->samples->count; sample++) {
        for (int index = 0; index < TILE_PIXELS; index += LANES) {
            farthest = wide_min(farthest, wide_load(&tile->nearness[sample][index]));
        }
    }
    tile->farthest = INFINITY;
    for (int lane = 0; lane < LANES; lane++) {
        tile->farthest = min_float(tile->farthest, farthest[lane]);
    }
    tile->farthest_is_stale = false;
}

bool KERNEL(tile_hides)(raster_tile *tile, pixel_rectangle area, float nearest) {
    nearest = nearest * (3 - 2 * tile->tie_factor) + 2 * tile->tie_offset; // what may tie is not hidden
    if (nearest < tile->farthest) {
        return true;
    }
    // Whole rows of the tallest block, so that the answer, and with it the statistics, suit every width.
    area.top &= -(MAX_LANES / STRIP_WIDTH);
    area.bottom |= MAX_LANES / STRIP_WIDTH - 1;
    for (int sample = 0; sample < tile->samples->count; sample++) {
        FOR_EACH_BLOCK (x, y, area) {
            const wide_float stored = wide_load(&tile->nearness[sample][TILE_INDEX(x, y)]);
            if (wide_any(wide_less_equal(stored, wide_splat(nearest)))) {
                return false;
            }
        }
    }
    // One large hidden thing suggests more behind it, which the top of the hierarchy then answers at once.
    const bool large = (area.right - area.left) * (area.bottom - area.top) > TILE_PIXELS / 4;
    if (large && tile->farthest_is_stale) {
        refresh_farthest(tile);
    }
    return true;
}
