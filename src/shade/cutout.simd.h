// Alpha masks, as a filter for the rasterizer: the same holes for the camera and for shadow maps.
#ifndef SHADE_CUTOUT_SIMD_H
#define SHADE_CUTOUT_SIMD_H

#include "raster/patch.simd.h"
#include "shade/drawable.h"

typedef struct cutout {
    const raster_tile *tile;
    const tile_list *list;
    const drawable *object;
    const raster_draw *draw;
    int anisotropy;
    float cutoff; // less opacity than this is a hole
} cutout;

// A fragment_filter whose user data is a cutout.
wide_int KERNEL(cutout_filter)(void *user, const block_fragments *fragments);

#endif
