// The KTX 2.0 container: its header, data format descriptor and metadata, and where its first level is.
#ifndef IMAGE_FORMATS_KTX2_CONTAINER_H
#define IMAGE_FORMATS_KTX2_CONTAINER_H

#include "image/formats/formats.h"

enum { KTX2_UNCOMPRESSED, KTX2_BASIS_LZ, KTX2_ZSTANDARD, KTX2_ZLIB };
enum { KTX2_MODEL_ETC1S = 163, KTX2_MODEL_UASTC = 166 };

typedef struct ktx2_file {
    uint32_t vulkan_format; // 0 for Basis Universal
    uint32_t supercompression;
    int width, height;
    uint32_t level_count;
    byte_span level, global_data;
    uint64_t inflated_size; // of the level

    int color_model;
    int sample_count, sample_channels[2];

    char swizzle[4]; // each is one of "rgba01"
    bool runs_left, runs_up;
} ktx2_file;

// Refuses all but a single 2D image with straight alpha.
bool ktx2_open(byte_span file, ktx2_file *opened, tsr_error *error);

#endif
