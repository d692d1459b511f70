// OpenEXR's luminance-chroma images ("Technical Introduction to OpenEXR"): Y at every pixel, and RY = R / Y -
// 1 and BY = B / Y - 1 usually at every other one of every other row.
#ifndef IMAGE_FORMATS_EXR_CHROMA_H
#define IMAGE_FORMATS_EXR_CHROMA_H

#include "image/formats/exr.h"

// Turns the image's first channels from RY, Y and BY into R, G and B. `primaries` may be NULL, for Rec. 709.
bool exr_rgb_from_chroma(const tsr_image *image, bool is_subsampled,
                         const exr_attr_chromaticities_t *primaries, tsr_error *error);

#endif
