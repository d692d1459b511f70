// A frame's billboards on the screen, from far to near, and listed by rows of tiles.
//
// A billboard has one depth all over, so one sort orders them for every pixel. Tiles then blend them straight
// into the colour buffer, with no triangles and no lists of fragments.
#ifndef RENDER_SPLATS_H
#define RENDER_SPLATS_H

#include "base/context.h"
#include "raster/tile.h"
#include "scene/billboard.h"
#include "world/world.h"

typedef struct splat {
    pixel_rectangle area; // within the view
    vec2 center;
    vec2 u_slope; // how u changes with x and y; v's is a quarter turn from it
    float width;  // in pixels, and at least 1: a smaller billboard is fainter instead
    float nearness;
    vec3 color;
    float opacity;
    const billboard_cloud *cloud;
} splat;

// Row n of tiles has items[members[i]] for i from starts[n] up to starts[n + 1].
typedef struct splat_rows {
    const splat *items; // NULL: there are none
    const uint32_t *members;
    const size_t *starts;
} splat_rows;

bool splats_prepare(const tsr_context *context, arena *memory, const world *posed, const view *eye,
                    splat_rows *rows, tsr_error *error);

#endif
