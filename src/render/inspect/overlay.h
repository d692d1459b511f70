// What is laid over and under the colour of any integrator, past exposure and the tone curve: a photo behind
// it, and the edges, back faces and exact colours that help to inspect a mesh.
#ifndef RENDER_INSPECT_OVERLAY_H
#define RENDER_INSPECT_OVERLAY_H

#include "raster/tile.h"
#include "tessera/image.h"

// Laid out as a tile is.
typedef struct tile_marks {
    int32_t back[TILE_PIXELS];  // a bit for each sample that shows a back face
    int32_t exact[TILE_PIXELS]; // and for each that shows a colour which is to stay as it is
    float edge[TILE_PIXELS];    // the share of the pixel that edges cover
} tile_marks;

// All zero when there is nothing.
typedef struct overlay {
    const tsr_image *photo; // of the view's size, as image_resample gives it
    tile_marks *marks;      // for the window's tiles, by rows
} overlay;

#endif
