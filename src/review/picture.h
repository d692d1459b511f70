// Images as reports hold them: encoded, and as a screen can show them.
#ifndef REVIEW_PICTURE_H
#define REVIEW_PICTURE_H

#include "base/context.h"
#include "tessera/image.h"

// A file in memory, as a rule a PNG; empty where there is no picture.
typedef struct picture {
    const uint8_t *bytes;
    size_t size;
} picture;

// The values that become black and white.
typedef struct value_range {
    float low, high;
} value_range;

// Widens `range`, which starts as {INFINITY, -INFINITY}, to hold the image's finite values.
void value_range_include(value_range *range, const tsr_image *image);

// An 8-bit image keeps its pixels exactly. Others are stretched over `data`; if that is NULL they are
// colours, and floats are clamped and encoded as sRGB.
bool picture_make(const tsr_context *context, arena *memory, const tsr_image *image, const value_range *data,
                  picture *made, tsr_error *error);

// In the format that `extension` names.
bool picture_encode(arena *memory, const tsr_image *image, const char *extension, picture *made,
                    tsr_error *error);

// The samples that picture_make would lose, in the form that pages/values.js reads; empty for an 8-bit image.
bool picture_pack_values(arena *memory, const tsr_image *image, picture *made, tsr_error *error);

#endif
