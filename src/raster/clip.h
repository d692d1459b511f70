// Clipping the rare triangle that crosses the near plane or leaves the guard band.
#ifndef RASTER_CLIP_H
#define RASTER_CLIP_H

#include "mesh/placed_triangle.h"
#include "raster/view.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    GUARD_BAND = 16384,          // pixels from the view's centre; raster/cover.simd.c relies on this bound
    MAX_CLIPPED_CORNERS = 3 + 5, // each plane adds at most one
};

// A corner on the screen: subpixels from the view's centre, not yet rounded.
typedef struct projected_corner {
    float x, y, nearness;
} projected_corner;

// Clips a triangle in view space and projects the convex polygon that is left. Returns its number of corners.
// Triangles that share an edge get the same bits for the corners on it, so no crack opens between them.
int clip_triangle(const view *eye, const vec3 corners[3], projected_corner result[MAX_CLIPPED_CORNERS]);

// The corners of a triangle that is vast beside its distance from the eye are rounded by enough to move its
// plane by pixels. This gives the polygon of such a one its nearness from the exact plane.
void clip_refine_nearness(const view *eye, const placed_triangle *triangle, projected_corner *corners,
                          int count);

#endif
