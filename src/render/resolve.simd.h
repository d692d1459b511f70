// From a tile's shaded samples to pixels of the colour image.
//
// Each sample is tone mapped before they are averaged, so that a bright surface's edge is smooth too; the
// background colour comes in afterwards, and so bypasses exposure and the tone curve. So does the overlay.
#ifndef RENDER_RESOLVE_SIMD_H
#define RENDER_RESOLVE_SIMD_H

#include "render/tile.h"

void KERNEL(resolve_color)(const frame_job *job, const tile_scratch *scratch);

// Where copies_depths holds.
void KERNEL(resolve_depth)(const frame_job *job, const raster_tile *tile);

#endif
