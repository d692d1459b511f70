// A layer's floats as whole numbers: 8 bits to look at, or 16 to compute with.
#ifndef RENDER_LAYER_ENCODE_H
#define RENDER_LAYER_ENCODE_H

#include "base/pool.h"
#include "tessera/render.h"

// tsr_layer_encode, with the rows shared among `workers` unless that is NULL.
tsr_image *layer_encode(pool *workers, const tsr_image *values, tsr_layer layer, tsr_channel_type type,
                        double depth_unit, tsr_error *error);

#endif
