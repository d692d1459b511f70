// Drawing a coarser or a finer mesh than an instance's own, by how large its errors are on the screen.
#ifndef RENDER_DETAIL_H
#define RENDER_DETAIL_H

#include "base/context.h"
#include "raster/view.h"
#include "shade/drawable.h"

// Takes the coarsest level of detail that is true enough, if the instance has levels.
void detail_choose_level(const view *eye, drawable *object);

// Cuts a displaced instance's triangles further where the view needs it.
bool detail_refine(const tsr_context *context, arena *memory, const view *eye, drawable *object,
                   tsr_error *error);

#endif
