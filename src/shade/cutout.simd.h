// Alpha masks, as a filter for the rasterizer: the same holes for the camera and for shadow maps.
//
// Each sample tests the unfiltered alpha at its own place, as a ray does. So edges are antialiased like a
// triangle's, and the cover is the same at any distance, where a mip map's mean would fall below the cutoff.
#ifndef SHADE_CUTOUT_SIMD_H
#define SHADE_CUTOUT_SIMD_H

#include "raster/patch.simd.h"
#include "shade/drawable.h"

typedef struct cutout {
    const raster_tile *tile;
    const tile_list *list;
    const drawable *object;
    const raster_draw *draw;
    float cutoff;    // less opacity than this is a hole
    float *doubtful; // may be NULL; for each pixel, the nearest hole whose surroundings are not all hole
} cutout;

// A fragment_filter whose user data is a cutout.
wide_int KERNEL(cutout_filter)(void *user, const block_fragments *fragments);

#endif
