// Each format's decoder and encoder, behind image/codec.h.
#ifndef IMAGE_FORMATS_FORMATS_H
#define IMAGE_FORMATS_FORMATS_H

#include "base/pool.h"
#include "image/codec.h"

#include <string.h>

#define TRUNCATED_MESSAGE "the file is truncated: it ends before the image does"

enum { MOST_INFLATION = 1032 }; // of any deflate stream

// The part of a file that is still to be read.
typedef struct byte_span {
    const uint8_t *bytes;
    size_t size;
} byte_span;

// The next `count` bytes, or NULL if there are fewer.
static inline const uint8_t *span_take(byte_span *span, size_t count) {
    if (count > span->size) {
        return NULL;
    }
    const uint8_t *taken = span->bytes;
    *span = (byte_span){taken + count, span->size - count};
    return taken;
}

static inline bool bytes_append(byte_array *file, const void *bytes, size_t size, tsr_error *error) {
    if (!ARRAY_RESERVE(*file, file->count + size, error)) {
        return false;
    }
    if (size > 0) {
        memcpy(file->items + file->count, bytes, size);
    }
    file->count += size;
    return true;
}

// A decoder that fails may leave an image for its caller to free.
typedef bool image_decoder(byte_span file, tsr_image **image, tsr_error *error);
image_decoder png_decode, hdr_decode, pfm_decode, exr_decode, webp_decode, ktx2_decode;
image_decoder jpeg_decode, libpng_decode;
image_decoder stb_decode; // TGA and BMP

// An encoder fills an empty array, from an image whose type and alpha its format can hold. `workers` may be
// NULL.
typedef bool image_encoder(pool *workers, const tsr_image *image, byte_array *file, tsr_error *error);
image_encoder png_encode, jpeg_encode, hdr_encode, pfm_encode, exr_encode;

#endif
