// The planes of the triangles that a tile shows, in view space with scene units on every axis.
#ifndef RENDER_INSPECT_PLANES_H
#define RENDER_INSPECT_PLANES_H

#include "raster/bins.h"

typedef struct visible_plane {
    int32_t owner; // 1 + its triangle's id in the tile
    bool is_back;
    vec3 point;
    vec3 normal; // unit, on the side of the eye; zero if the triangle has no area, or is of a large cloud
} visible_plane;

// Neighbouring samples mostly show the same few triangles, so those are remembered.
typedef struct visible_planes {
    const raster_bins *bins;
    const tile_list *list;
    visible_plane known[128];
} visible_planes;

// It lasts until the next call.
const visible_plane *visible_plane_of(visible_planes *planes, int32_t id);

#endif
