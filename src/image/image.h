// What the library knows about a tsr_image beyond the public API.
#ifndef IMAGE_IMAGE_H
#define IMAGE_IMAGE_H

#include "base/arena.h"
#include "tessera/image.h"

static inline size_t image_channel_size(tsr_channel_type type) {
    return type == TSR_UINT8 ? 1 : type == TSR_UINT16 ? 2 : 4;
}

static inline size_t image_pixel_count(const tsr_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

// Both in bytes.
static inline size_t image_pixel_size(const tsr_image *image) {
    return (size_t)image->channels * image_channel_size(image->type);
}

static inline size_t image_row_size(const tsr_image *image) {
    return (size_t)image->width * (size_t)image->channels * image_channel_size(image->type);
}

static inline void *image_row(const tsr_image *image, int y) {
    return (char *)image->pixels + (size_t)y * image_row_size(image);
}

static inline bool image_has_alpha(const tsr_image *image) {
    return image->channels % 2 == 0;
}

// 1 or 3.
static inline int image_color_channels(const tsr_image *image) {
    return image->channels - image_has_alpha(image);
}

// One channel of one pixel; an integer becomes a share of its largest code.
static inline float image_value(const tsr_image *image, size_t pixel, int channel) {
    const size_t index = pixel * (size_t)image->channels + (size_t)channel;
    return image->type == TSR_UINT8    ? (float)((const uint8_t *)image->pixels)[index] / UINT8_MAX
           : image->type == TSR_UINT16 ? (float)((const uint16_t *)image->pixels)[index] / UINT16_MAX
                                       : ((const float *)image->pixels)[index];
}

bool image_check_size(int64_t width, int64_t height, tsr_error *error);

// An image that owns `layout.pixels`, which came from malloc, or NULL if that is NULL. Frees them on failure.
tsr_image *image_adopt(tsr_image layout, tsr_error *error);

// It lasts as long as `memory`, and is not for tsr_image_free.
tsr_image *image_copy(arena *memory, const tsr_image *image, tsr_error *error);

bool image_is_opaque(const tsr_image *image);
bool image_is_grey(const tsr_image *image);

#endif
