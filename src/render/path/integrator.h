// The path tracer (docs/path-tracing.md).
#ifndef RENDER_PATH_INTEGRATOR_H
#define RENDER_PATH_INTEGRATOR_H

#include "render/request.h"

// Of the request's window: the radiance before exposure, times alpha, and then alpha. It lasts as long as the
// world. Also fills those of the direct, indirect and noise layers that have an image.
const vec4 *path_trace(tsr_context *context, const render_request *request,
                       tsr_image *const images[TSR_LAYER_COUNT], tsr_error *error);

#endif
