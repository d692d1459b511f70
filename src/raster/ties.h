// Coplanar surfaces: a front face beats a back face, and then the later triangle of the scene wins.
//
// The depth test cannot tell them apart, since snapping moves each by more than they differ. So it only notes
// the losers that were within half a pixel's width of winning, and those are compared afterwards by their
// exact planes. That also orders parallel surfaces which are a hair apart. Neither depends on the order of
// drawing.
#ifndef RASTER_TIES_H
#define RASTER_TIES_H

#include "base/dvector.h"
#include "raster/bins.h"

typedef struct tie_contender {
    int32_t sample, pixel, triangle;
    float nearness;
    uint32_t next; // 1 + the place of another for the same sample; 0: none
} tie_contender;

// A triangle's plane, from the eye.
typedef struct exact_plane {
    int32_t key;  // 1 + its id
    dvec3 normal; // unit, towards its front
    double offset;
    float error, size; // how far rounding may have moved it, and its longest edge from the first corner
    bool yields;
} exact_plane;

enum { REMEMBERED_PLANES = 256 };

// Starts as {0}, and is reused from tile to tile.
typedef struct tie_judge {
    raster_tile *tile;
    const raster_bins *bins;
    tile_list *list;
    tsr_error *error;
    bool failed, remembers;
    ARRAY(tie_contender) contenders;
    uint32_t first[MAX_SAMPLES][TILE_PIXELS]; // as `next`
    exact_plane planes[REMEMBERED_PLANES];
} tie_judge;

// For a placed tile, before anything is drawn.
void ties_start(tie_judge *judge, raster_tile *tile, const raster_bins *bins, tile_list *list,
                tsr_error *error);

void ties_note(tie_judge *judge, int sample, int pixel, int32_t triangle, float nearness);

// Gives each contested sample to its rightful triangle. Fails if ties_note ran out of memory.
bool ties_settle(tie_judge *judge, bool *changed);

// Whether triangle `a` shows over `b` at a sample; `otherwise` unless they are parallel.
bool ties_prefer(tie_judge *judge, int sample, int pixel, int32_t a, int32_t b, bool otherwise);

#endif
