// Drawing the casters into one section of the atlas.
#ifndef SHADE_SHADOW_CAST_H
#define SHADE_SHADOW_CAST_H

#include "raster/bins.h"
#include "shade/drawable.h"

typedef struct cast_scratch {
    raster_tile tile;
    tile_list list;
} cast_scratch;

typedef struct cast_job {
    const drawable *drawables;
    raster_bins bins; // with a draw for each drawable
    bool occlusion_culling;
    float *texels;         // the section's
    cast_scratch *scratch; // one for each worker
} cast_job;

// A pool task over the section's tiles.
KERNEL_DECLARE(bool, cast_tile, void *job, size_t index, int worker, tsr_error *error);

#endif
