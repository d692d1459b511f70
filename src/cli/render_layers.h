// The files that one picture of `render` goes to, from -o, --aov and the flags that go with them.
#ifndef CLI_RENDER_LAYERS_H
#define CLI_RENDER_LAYERS_H

#include "cli/command.h"

typedef struct layer_file {
    tsr_layer layer;
    const char *extension; // NULL: the colour's
    tsr_channel_type type;
} layer_file;

enum { LAYER_FORMATS = 6 };

typedef struct layer_plan {
    layer_file files[TSR_LAYER_COUNT * (LAYER_FORMATS + 1)]; // the colour's is first
    size_t file_count;
    unsigned inside;   // the layers that go in the colour's EXR
    double depth_unit; // of 16-bit files
} layer_plan;

// `options` has its `color_type`, and gets the rest of what concerns layers.
bool layers_from_flags(const invocation *call, layer_plan *plan, tsr_render_options *options,
                       tsr_error *error);

// The layers that hold ids.
bool layer_has_labels(tsr_layer layer);

#endif
