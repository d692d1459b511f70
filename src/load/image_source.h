// An image that a scene or a model names: a file on the disk, or the caller's bytes or pixels. It is decoded
// only when its hash has not been found in the cache.
#ifndef LOAD_IMAGE_SOURCE_H
#define LOAD_IMAGE_SOURCE_H

#include "base/context.h"
#include "base/file.h"
#include "tessera/image.h"

// Starts as {0}, or with the `file` of an image that lies within a model.
typedef struct image_source {
    arena memory;
    file_contents file;
    uint64_t hash; // of the content
    const tsr_image *pixels;
    tsr_image *decoded;
} image_source;

bool image_source_open(const tsr_context *context, const char *path, image_source *source, tsr_error *error);

// The source owns the result. The error gives the cause alone.
const tsr_image *image_source_pixels(image_source *source, tsr_error *error);

void image_source_close(image_source *source);

#endif
