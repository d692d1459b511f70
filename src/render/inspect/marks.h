// A pass of its own finds the marks, with a visibility buffer, so that they do not depend on the integrator.
#ifndef RENDER_INSPECT_MARKS_H
#define RENDER_INSPECT_MARKS_H

#include "raster/bins.h"
#include "render/inspect/edge_lines.h"

typedef struct marks_scratch {
    raster_tile tile;
    tile_list list;
    float nearness[MAX_SAMPLES][TILE_PIXELS]; // of the back faces, while the front ones are drawn alone
} marks_scratch;

typedef struct marks_job {
    const render_request *request;
    const drawable *drawables;
    raster_bins bins;
    raster_bins front_bins; // the same with back faces culled
    edge_lines lines;
    marks_scratch *scratch; // one for each worker
} marks_job;

// A pool task over the window's tiles, whose job is a marks_job.
KERNEL_DECLARE(bool, mark_tile, void *job, size_t index, int worker, tsr_error *error);

// Fills in the request's overlay. The marks have its samples.
bool overlay_prepare(tsr_context *context, render_request *request, tsr_error *error);

#endif
