// Sorting a view's geometry into tiles.
//
// Whole patches are binned, not triangles: the lists are a thousand times shorter, and a tile can drop a
// hidden patch or cluster before touching its vertices. The price is that a cluster is transformed once for
// each tile that it touches.
#ifndef RASTER_BINS_H
#define RASTER_BINS_H

#include "base/context.h"
#include "raster/draw.h"
#include "raster/tile.h"

typedef struct binned_patch {
    uint32_t draw, patch;
    int16_t left, top, right, bottom; // pixels; top > bottom when it is off the screen
    float nearest;
    _Atomic uint16_t drawn_clusters; // a bit for each that some tile has drawn
} binned_patch;

typedef struct row_entry {
    uint32_t patch;
    int16_t left, right;
} row_entry;

typedef struct patch_row {
    const row_entry *entries;
    size_t count;
} patch_row;

typedef struct raster_bins {
    const view *view;
    const raster_draw *draws;
    size_t draw_count;
    size_t *first_patch; // for each draw, and one past the last
    binned_patch *patches;
    patch_row *rows; // for each row of tiles, the patches that touch it
} raster_bins;

bool bins_fill(const tsr_context *context, arena *memory, const view *eye, const raster_draw *draws,
               size_t draw_count, raster_bins *bins, tsr_error *error);

uint64_t bins_triangles_drawn(const raster_bins *bins);

// Measures patches `first` to `end` - 1, for bins_fill.
KERNEL_DECLARE(void, bins_measure, void *bins, size_t first, size_t end);

// One tile's patches. A triangle's id in the tile is its patch's place in `entries` times PATCH_TRIANGLES,
// plus its own place in the patch; so ids rise in the scene's order, and each draw has a range of its own.
typedef struct tile_entry {
    binned_patch *patch;
    uint32_t draw, patch_in_mesh; // these and `nearest` as the patch has them, which is far away in memory
    float nearest;
    pixel_rectangle area;  // its part of the tile
    pixel_rectangle drawn; // within that: where its triangles may have been written
} tile_entry;

// Starts as {0}, and is reused from tile to tile.
typedef struct tile_list {
    ARRAY(tile_entry) entries;
    ARRAY(uint64_t) ranks, spare; // see tile_list_place
} tile_list;

bool tile_list_fill(tile_list *list, const raster_bins *bins, const raster_tile *tile, tsr_error *error);
void tile_list_free(tile_list *list);

// The place in `entries` of the one that is number `rank` from the front, roughly.
static inline int32_t tile_list_place(const tile_list *list, size_t rank) {
    return (int32_t)(uint32_t)list->ranks.items[rank];
}

#endif
