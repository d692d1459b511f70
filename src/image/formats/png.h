// What reading and writing PNG files share (W3C, "Portable Network Graphics Specification").
#ifndef IMAGE_FORMATS_PNG_H
#define IMAGE_FORMATS_PNG_H

#include "image/codec.h"

#include <arpa/inet.h>
#include <string.h>

// The keyword of the tEXt chunk that holds the pixel revision in decimal.
#define PNG_REVISION_KEYWORD "Tessera pixel revision"

enum {
    PNG_SIGNATURE_SIZE = 8,
    PNG_HEADER_SIZE = 13,
    PNG_CHUNK_OVERHEAD = 12, // length, name and checksum
    PNG_AFTER_HEADER = PNG_SIGNATURE_SIZE + PNG_CHUNK_OVERHEAD + PNG_HEADER_SIZE,
};

typedef uint8_t byte_run __attribute__((vector_size(16)));

typedef enum png_filter {
    PNG_FILTER_NONE,
    PNG_FILTER_SUB,
    PNG_FILTER_UP,
    PNG_FILTER_AVERAGE,
    PNG_FILTER_PAETH,
} png_filter;

// The header's colour type for 1 to 4 channels.
static inline int png_color_type(int channels) {
    return (channels >= 3 ? 2 : 0) | (channels % 2 == 0 ? 4 : 0);
}

static inline uint32_t png_number_at(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return ntohl(value);
}

// Adds a chunk, with its length and checksum, `place` bytes into the file.
bool png_insert_chunk(byte_array *file, size_t place, const char *name, const void *data, size_t size,
                      tsr_error *error);

#endif
