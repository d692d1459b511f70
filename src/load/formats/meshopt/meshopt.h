// The codecs of KHR_meshopt_compression, which include those of EXT_meshopt_compression, from appendices A
// and B of its specification. The decoders return false for damaged data.
#ifndef LOAD_FORMATS_MESHOPT_MESHOPT_H
#define LOAD_FORMATS_MESHOPT_MESHOPT_H

#include "base/file.h"

enum {
    MESHOPT_MAX_STRIDE = 256,
    MESHOPT_MAX_RATIO = 1024, // of decoded bytes to encoded ones, in any mode
};

typedef enum meshopt_filter {
    MESHOPT_UNFILTERED,
    MESHOPT_OCTAHEDRAL,
    MESHOPT_QUATERNION,
    MESHOPT_EXPONENTIAL,
    MESHOPT_COLOR
} meshopt_filter;

typedef struct meshopt_elements {
    uint8_t *bytes;
    size_t count, stride;
} meshopt_elements;

// The stride is a multiple of 4, up to MESHOPT_MAX_STRIDE.
bool meshopt_decode_attributes(file_contents encoded, meshopt_elements decoded);

// The stride is 2 or 4, and for triangles the count is a multiple of 3.
bool meshopt_decode_triangles(file_contents encoded, meshopt_elements decoded);
bool meshopt_decode_indices(file_contents encoded, meshopt_elements decoded);

// For a stride that attributes may have.
bool meshopt_filter_fits(meshopt_filter filter, size_t stride);
void meshopt_apply_filter(meshopt_filter filter, meshopt_elements elements);

#endif
