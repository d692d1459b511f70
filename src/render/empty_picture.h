// The warning for a picture that shows nothing, with its likely cause.
#ifndef RENDER_EMPTY_PICTURE_H
#define RENDER_EMPTY_PICTURE_H

#include "raster/view.h"
#include "world/world.h"

// A picture with more pixels than this that show an object needs no second look.
static inline uint64_t few_pixels_of(const view *eye) {
    return (uint64_t)eye->width * (uint64_t)eye->height / 1000;
}

// `shown` counts the pixels that show an object other than a ground, at least up to past few_pixels_of.
bool warn_if_empty(const tsr_context *context, const world *posed, const view *eye, uint64_t shown,
                   tsr_error *error);

#endif
