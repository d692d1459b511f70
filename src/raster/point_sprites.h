// The squares that stand for a large cloud's points in one view. They are never stored: the mesh that is
// drawn has the cloud's streams and indices, and triangles 2n and 2n + 1 are made from point n, in world
// space, wherever they are needed.
#ifndef RASTER_POINT_SPRITES_H
#define RASTER_POINT_SPRITES_H

#include "raster/view.h"

typedef struct point_sprites {
    affine world_from_cloud, world_from_normal;
    const view *eye;
    float pixels_wide;
} point_sprites;

#endif
