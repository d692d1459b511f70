// The values of the layers beside the colour.
#ifndef RENDER_LAYERS_H
#define RENDER_LAYERS_H

#include "render/tile.h"

// Writes a finished tile into each of the job's images but the colour. They hold floats.
void layers_resolve(const frame_job *job, const tile_scratch *scratch);

#endif
