// ETC1S blocks under BasisLZ supercompression, as the appendices of the KTX 2.0 specification define them.
#ifndef IMAGE_FORMATS_KTX2_ETC1S_H
#define IMAGE_FORMATS_KTX2_ETC1S_H

#include "image/formats/formats.h"

// Fills an 8-bit image from the first level. If it has four channels, the second slice gives the fourth.
bool etc1s_decode(byte_span global_data, uint32_t level_count, byte_span level, const tsr_image *image,
                  tsr_error *error);

#endif
