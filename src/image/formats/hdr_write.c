// Writes Radiance pictures (Ward, "Real Pixels", Graphics Gems II). stb_image_write crashes when it cannot
// allocate its row.
#include "image/formats/formats.h"

#include <math.h>
#include <stdio.h>

enum { SHORTEST_PACKED_ROW = 8, SHORTEST_RUN = 3, LONGEST_RUN = 127, RUN_FLAG = 128 };

// Three mantissas, and the exponent of the brightest.
static bool pack_pixel(const tsr_image *image, size_t pixel, uint8_t packed[4]) {
    float color[3];
    float brightest = 0;
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = image_value(image, pixel, channel % image_color_channels(image));
        if (!(color[channel] >= 0 && color[channel] < 0x1p127F)) {
            return false;
        }
        brightest = color[channel] > brightest ? color[channel] : brightest;
    }
    memset(packed, 0, 4);
    if (brightest > 1e-32F) {
        int exponent;
        frexpf(brightest, &exponent);
        for (int channel = 0; channel < 3; channel++) {
            packed[channel] = (uint8_t)ldexpf(color[channel], 8 - exponent);
        }
        packed[3] = (uint8_t)(exponent + 128);
    }
    return true;
}

// Of equal bytes at the start of `component`, which is every fourth byte.
static int run_length(const uint8_t *component, int most) {
    int length = 1;
    while (length < most && length < LONGEST_RUN && component[4 * length] == component[0]) {
        length++;
    }
    return length;
}

// Takes at most 2 bytes a pixel.
static uint8_t *write_runs(const uint8_t *component, int width, uint8_t *out) {
    uint8_t *literals = NULL; // the count of the bytes that are being copied as they are
    for (int x = 0; x < width;) {
        const int length = run_length(component + 4 * x, width - x);
        if (length >= SHORTEST_RUN) {
            literals = NULL;
            *out++ = (uint8_t)(RUN_FLAG + length);
        } else if (literals && *literals < LONGEST_RUN) {
            ++*literals;
        } else {
            literals = out;
            *out++ = 1;
        }
        *out++ = component[4 * x];
        x += literals ? 1 : length;
    }
    return out;
}

static bool write_row(const uint8_t *row, int width, byte_array *file, tsr_error *error) {
    if (width < SHORTEST_PACKED_ROW) {
        return bytes_append(file, row, 4 * (size_t)width, error);
    }
    const uint8_t run_marker[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (!bytes_append(file, run_marker, sizeof run_marker, error) ||
        !ARRAY_RESERVE(*file, file->count + 8 * (size_t)width, error)) {
        return false;
    }
    for (int component = 0; component < 4; component++) {
        file->count = (size_t)(write_runs(row + component, width, file->items + file->count) - file->items);
    }
    return true;
}

bool hdr_encode(pool *workers, const tsr_image *image, byte_array *file, tsr_error *error) {
    (void)workers;
    char header[64];
    const int size = snprintf(header, sizeof header, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                              image->height, image->width);
    bool done = bytes_append(file, header, (size_t)size, error);
    uint8_t row[4 * TSR_MAX_IMAGE_SIDE] = {0};
    for (size_t y = 0, pixel = 0; done && y < (size_t)image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (!pack_pixel(image, pixel++, row + 4 * x)) {
                return FAIL(error, "a .hdr file cannot hold negative or infinite values; use .exr or .pfm");
            }
        }
        done = write_row(row, image->width, file, error);
    }
    return done;
}
