// The colour bars of a scene's `scalars`, at the foot of the picture.
#ifndef RENDER_INSPECT_COLOR_BARS_H
#define RENDER_INSPECT_COLOR_BARS_H

#include "render/request.h"

// `color` is the image of the request's window.
bool color_bars_draw(const render_request *request, tsr_image *color, tsr_error *error);

#endif
