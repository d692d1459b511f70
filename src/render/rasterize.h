// The rasterizer's frame: bins, shadow maps and AO, and then every tile.
#ifndef RENDER_RASTERIZE_H
#define RENDER_RASTERIZE_H

#include "render/request.h"

// Draws the request's window into those of `images` that its `layers` name, and adds to all of `stats` but
// `render_ms`. Without the colour, it lights nothing: any integrator gets its layers from here.
bool rasterize(tsr_context *context, const render_request *request, tsr_image *const images[TSR_LAYER_COUNT],
               tsr_frame_stats *stats, tsr_error *error);

#endif
