// A chunk of an OpenEXR file before compression: for each scan line, a row of each channel that has one
// there. Numbers are little-endian, as on every machine that we run on.
#ifndef IMAGE_FORMATS_EXR_CHUNK_H
#define IMAGE_FORMATS_EXR_CHUNK_H

#include "image/formats/exr.h"

#define IMATH_HALF_NO_LOOKUP_TABLE
#include <half.h>

// It begins at multiples of each channel's sampling, except that `top` may lie between them.
typedef struct exr_chunk {
    const exr_attr_chlist_t *channels;
    int left, top; // in the data window
    int width, height;
} exr_chunk;

static inline size_t exr_sample_size(const exr_attr_chlist_entry_t *channel) {
    return channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
}

static inline bool exr_has_row(const exr_chunk *chunk, const exr_attr_chlist_entry_t *channel, int line) {
    return (chunk->top + line) % channel->y_sampling == 0;
}

// In bytes.
static inline size_t exr_row_size(const exr_chunk *chunk, const exr_attr_chlist_entry_t *channel) {
    return (size_t)(chunk->width / channel->x_sampling) * exr_sample_size(channel);
}

static inline int exr_row_count(const exr_chunk *chunk, const exr_attr_chlist_entry_t *channel) {
    const int64_t step = channel->y_sampling;
    return (int)((chunk->top + chunk->height + step - 1) / step - (chunk->top + step - 1) / step);
}

static inline uint64_t exr_chunk_size(const exr_chunk *chunk) {
    uint64_t size = 0;
    for (int i = 0; i < chunk->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &chunk->channels->entries[i];
        size += (uint64_t)exr_row_size(chunk, channel) * (uint64_t)exr_row_count(chunk, channel);
    }
    return size;
}

#endif
