// The rasterizer's frame: bins, shadow maps and AO, and then every tile.
#ifndef RENDER_RASTERIZE_H
#define RENDER_RASTERIZE_H

#include "render/request.h"

// Fills in all of `stats` but its `render_ms`. The caller frees the images, even after a failure.
bool rasterize(tsr_context *context, const render_request *request, tsr_image *images[TSR_LAYER_COUNT],
               tsr_frame_stats *stats, tsr_error *error);

#endif
