// Setting the stage: from a world's instances to what one view draws.
#ifndef RENDER_STAGE_H
#define RENDER_STAGE_H

#include "base/context.h"
#include "raster/draw.h"
#include "shade/drawable.h"

// Both arrays have an entry for each instance.
typedef struct stage {
    drawable *drawables;
    raster_draw *draws;
    uint64_t triangle_count;
    bool has_blending;
} stage;

bool stage_set(const tsr_context *context, arena *memory, const world *posed, const view *eye,
               float point_size, stage *set, tsr_error *error);

#endif
