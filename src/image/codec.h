// Image files in memory. These errors give the cause alone; the caller knows the file's name.
#ifndef IMAGE_CODEC_H
#define IMAGE_CODEC_H

#include "base/array.h"
#include "image/image.h"

// Starts as {0}; free it with ARRAY_FREE, after a failure too.
typedef ARRAY(uint8_t) byte_array;

// Goes by the content, since files are often misnamed.
tsr_image *image_decode(const void *bytes, size_t size, tsr_error *error);

// In the format that the extension of `name` stands for.
bool image_encode(const tsr_image *image, const char *name, byte_array *file, tsr_error *error);

// Float images of one size, for one EXR file.
typedef struct exr_layer {
    const tsr_image *image;
    const char *name;    // NULL: the file's own colour
    const char *letters; // with a name: one for each channel, as in "normal.X"
} exr_layer;

enum { EXR_MAX_LAYERS = 16 };
bool exr_encode_layers(const exr_layer *layers, size_t count, byte_array *file, tsr_error *error);

#endif
