// Finding the samples that triangles cover in a tile, and keeping the nearest.
#ifndef RASTER_COVER_SIMD_H
#define RASTER_COVER_SIMD_H

#include "raster/ties.h"
#include "raster/tile.simd.h"

// One block's worth of one triangle, after the depth test.
typedef struct block_fragments {
    int index;             // of the block's first pixel in the tile
    int32_t triangle;      // its id in the tile
    wide_int coverage;     // a bit for each sample that passed, or that is too close to call
    wide_int tied, behind; // those that are too close, and those of them that did not pass
    wide_float nearness;   // at the pixel's centre
} block_fragments;

// Returns the part of the coverage to write. Alpha masks and blending are built on it.
typedef wide_int fragment_filter(void *user, const block_fragments *fragments);

typedef struct raster_pass {
    bool nearness_only; // one sample, and ids are not needed
    bool occlusion_culling;
    fragment_filter *filter; // may be NULL
    void *user;
    tie_judge *ties; // may be NULL
} raster_pass;

// A triangle in each lane, within the guard band. Positions are subpixels from the centre of the tile's first
// pixel.
typedef struct screen_triangles {
    wide_int x[3], y[3];
    wide_float nearness[3];
    wide_int id;
} screen_triangles;

// As seen on the screen.
typedef enum kept_winding { KEEP_BOTH, KEEP_COUNTER_CLOCKWISE, KEEP_CLOCKWISE } kept_winding;

// A sample on a shared edge goes to exactly one triangle (the top-left rule), and a tie in depth to the lower
// id, so the order of drawing never shows. The pass's judge is told of each loser that came close.
void KERNEL(cover_triangles)(raster_tile *tile, const raster_pass *pass, const screen_triangles *triangles,
                             const wide_mask *lanes, int vectors, kept_winding kept);

#endif
