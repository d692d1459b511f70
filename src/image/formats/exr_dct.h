// The lossy part of OpenEXR's DWA compression: 8x8 blocks of cosine coefficients, as halves.
#ifndef IMAGE_FORMATS_EXR_DCT_H
#define IMAGE_FORMATS_EXR_DCT_H

#include "image/formats/exr_chunk.h"

typedef struct dct_words {
    const uint16_t *at;
    size_t count;
} dct_words;

typedef struct dct_decoder {
    dct_words ac, dc; // those still to be read
    uint16_t *linear; // for each half, its linear value; 0 until it has been worked out
} dct_decoder;

// One channel, or red, green and blue that were coded as Y'CbCr.
typedef struct dct_group {
    int count;
    int width, height;
    bool is_linear; // it was coded without the perceptual curve
    uint8_t *planes[3];
    size_t sample_sizes[3]; // of a half or a float
} dct_group;

// False if the coefficients run out.
bool exr_dct_decode(dct_decoder *decoder, const dct_group *group);

#endif
