// The layers beside the colour: their values, and the viewable mapping that 8-bit images hold.
#ifndef RENDER_LAYERS_H
#define RENDER_LAYERS_H

#include "render/tile.h"

// Makes the images that the options ask for, and sets the job's channel count to suit.
bool layers_create(frame_job *job, const tsr_render_options *options, tsr_error *error);

// Writes a finished tile into every layer but the colour.
void layers_resolve(const frame_job *job, const tile_scratch *scratch);

// After the last tile: a viewable depth needs the whole picture's range.
bool layers_finish(frame_job *job, const tsr_render_options *options, tsr_error *error);

// Cuts the images of the window down to a part of it.
void layers_crop(frame_job *job, pixel_rectangle crop);

#endif
