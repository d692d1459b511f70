// Points and lines, as squares and strips that face the camera and keep their width in pixels.
#ifndef RENDER_SPRITES_H
#define RENDER_SPRITES_H

#include "base/context.h"
#include "raster/view.h"
#include "shade/drawable.h"

// Replaces the drawable's points or lines with triangles in world space.
bool sprites_expand(const tsr_context *context, arena *memory, const view *eye, float pixels_wide,
                    drawable *object, tsr_error *error);

#endif
