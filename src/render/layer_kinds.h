// What each layer is.
#ifndef RENDER_LAYER_KINDS_H
#define RENDER_LAYER_KINDS_H

#include "tessera/render.h"

#define LAYER_BIT(name) (1U << TSR_LAYER_##name)

enum {
    ALL_LAYERS = (1U << TSR_LAYER_COUNT) - 1,
    SHADED_LAYERS = LAYER_BIT(AO) | LAYER_BIT(NORMAL) | LAYER_BIT(ALBEDO) | LAYER_BIT(CAMERA_NORMAL),
    SEGMENT_LAYERS = LAYER_BIT(PART_ID) | LAYER_BIT(INSTANCE_ID) | LAYER_BIT(MATERIAL_ID),
    COLORED_LAYERS = LAYER_BIT(ALBEDO) | LAYER_BIT(DIRECT) | LAYER_BIT(INDIRECT),
    PATH_LAYERS = LAYER_BIT(DIRECT) | LAYER_BIT(INDIRECT) | LAYER_BIT(NOISE),
    ID_LAYERS = LAYER_BIT(ID) | SEGMENT_LAYERS,
};

// Of its floats. The colour may have alpha as well.
static inline int layer_channels(tsr_layer layer) {
    return (ID_LAYERS | LAYER_BIT(AO) | LAYER_BIT(DEPTH) | LAYER_BIT(NOISE)) >> layer & 1 ? 1 : 3;
}

#endif
