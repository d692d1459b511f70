// A mesh placed in a view: all that the rasterizer knows of an object.
#ifndef RASTER_DRAW_H
#define RASTER_DRAW_H

#include "mesh/mesh.h"
#include "raster/point_sprites.h"
#include "raster/view.h"

typedef struct raster_draw {
    const mesh *mesh;             // NULL: nothing is drawn
    const point_sprites *sprites; // NULL unless the mesh is a large cloud's
    const affine *world_from_object;
    affine view_from_object;
    bool mirrored;      // so that its fronts wind clockwise
    bool yields;        // to anything in the same plane
    bool cull_back;     // back faces are not drawn
    bool cull_clusters; // whole clusters can be found to face away, from `viewpoint`
    vec3 viewpoint;     // in object space: the eye, or in a parallel view the direction of sight
} raster_draw;

raster_draw raster_draw_of(const view *eye, const mesh *shape, const affine *world_from_object,
                           bool cull_back);

#endif
