// UASTC blocks, as the Khronos Data Format Specification 1.4 defines them.
#ifndef IMAGE_FORMATS_KTX2_UASTC_H
#define IMAGE_FORMATS_KTX2_UASTC_H

#include "image/formats/formats.h"

enum { UASTC_BLOCK_SIZE = 16 };

// Fills an 8-bit RGBA image from as many blocks as cover it.
bool uastc_decode(const uint8_t *blocks, const tsr_image *image, tsr_error *error);

#endif
