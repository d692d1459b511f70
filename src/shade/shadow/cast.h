// Drawing the nearness of a frame's surfaces: its casters for a light, or its receivers for the camera.
#ifndef SHADE_SHADOW_CAST_H
#define SHADE_SHADOW_CAST_H

#include "raster/bins.h"
#include "shade/shadow/atlas.h"

typedef enum cast_kind { CAST_CASTERS, CAST_RECEIVERS } cast_kind;

static inline bool casts_into_maps(const drawable *object) {
    return object->source->casts_shadows && !object->is_sprite && !object->material->shadow_only &&
           !material_is_glass(object->material);
}

// Fills in the view's rows of texels, and after them the greatest nearness in each of its tiles.
bool cast_draw(const tsr_context *context, const shadow_request *request, const view *eye, cast_kind kind,
               float *texels, tsr_error *error);

typedef struct cast_scratch {
    raster_tile tile;
    _Alignas(
        64) float doubtful[TILE_PIXELS]; // the nearness of the nearest hole that is narrower than a texel
    tile_list list;
} cast_scratch;

typedef struct cast_job {
    const drawable *drawables;
    raster_bins bins; // with a draw for each drawable
    cast_kind kind;
    bool occlusion_culling;
    float *texels;
    cast_scratch *scratch; // one for each worker
} cast_job;

// A pool task over the view's tiles.
KERNEL_DECLARE(bool, cast_tile, void *job, size_t index, int worker, tsr_error *error);

#endif
