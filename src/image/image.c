#include "image/image.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>

bool image_check_size(int64_t width, int64_t height, tsr_error *error) {
    if (width < 1 || height < 1 || width > TSR_MAX_IMAGE_SIDE || height > TSR_MAX_IMAGE_SIDE) {
        return FAIL(error, "the size %" PRId64 "x%" PRId64 " is outside the limit of 1 to %d pixels a side",
                    width, height, TSR_MAX_IMAGE_SIDE);
    }
    return true;
}

tsr_image *image_adopt(tsr_image layout, tsr_error *error) {
    tsr_image *image = layout.pixels ? malloc(sizeof *image) : NULL;
    if (!image) {
        free(layout.pixels);
        error_set(error, "out of memory for an image of %dx%d pixels", layout.width, layout.height);
        return NULL;
    }
    *image = layout;
    return image;
}

tsr_image *tsr_image_create(int width, int height, int channels, tsr_channel_type type, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (!image_check_size(width, height, error)) {
        return NULL;
    }
    if (channels < 1 || channels > 4 || (unsigned)type > TSR_FLOAT) {
        error_set(error, "an image has 1 to 4 channels of 8-bit, 16-bit or float values");
        return NULL;
    }
    tsr_image layout = {.width = width, .height = height, .channels = channels, .type = type};
    layout.pixels = calloc((size_t)height, image_row_size(&layout));
    return image_adopt(layout, error);
}

void tsr_image_free(tsr_image *image) {
    if (image) {
        free(image->pixels);
        free(image);
    }
}

uint64_t tsr_image_hash(const tsr_image *image) {
    const int32_t layout[] = {image->width, image->height, image->channels, (int32_t)image->type};
    return hash_bytes(hash_bytes(0, layout, sizeof layout), image->pixels,
                      image_row_size(image) * (size_t)image->height);
}

bool image_is_opaque(const tsr_image *image) {
    const size_t count = image_has_alpha(image) ? image_pixel_count(image) : 0;
    const uint8_t *alphas = (const uint8_t *)image->pixels + image->channels - 1;
    for (size_t pixel = 0; pixel < count; pixel++) {
        if (image->type == TSR_UINT8 ? alphas[pixel * (size_t)image->channels] < UINT8_MAX
                                     : image_value(image, pixel, image->channels - 1) < 1) {
            return false;
        }
    }
    return true;
}

static bool bytes_are_grey(const uint8_t *pixel, size_t count, int channels) {
    for (; count > 0 && pixel[0] == pixel[1] && pixel[0] == pixel[2]; count--) {
        pixel += channels;
    }
    return count == 0;
}

bool image_is_grey(const tsr_image *image) {
    const size_t count = image->channels >= 3 ? image_pixel_count(image) : 0;
    if (image->type == TSR_UINT8) {
        return bytes_are_grey(image->pixels, count, image->channels);
    }
    for (size_t pixel = 0; pixel < count; pixel++) {
        const float red = image_value(image, pixel, 0);
        if (image_value(image, pixel, 1) != red || image_value(image, pixel, 2) != red) {
            return false;
        }
    }
    return true;
}

tsr_image *image_copy(arena *memory, const tsr_image *image, tsr_error *error) {
    tsr_image copy = *image;
    copy.pixels = arena_copy(memory, image->pixels, (size_t)image->height, image_row_size(image), error);
    return copy.pixels ? arena_copy(memory, &copy, 1, sizeof copy, error) : NULL;
}
