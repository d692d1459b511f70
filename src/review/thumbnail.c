#include "review/thumbnail.h"

#include "base/elementary.h"
#include "review/metrics/pair.h"

#include <string.h>

tsr_image *sheet_create(int width, int height, tsr_error *error) {
    tsr_image *sheet = tsr_image_create(width, height, 3, TSR_UINT8, error);
    if (sheet) {
        memset(sheet->pixels, SHEET_PAPER, 3 * image_pixel_count(sheet));
    }
    return sheet;
}

static int divide_up(int amount, int divisor) {
    return (amount + divisor - 1) / divisor;
}

static int reduction(int width, int height, int max_width, int max_height) {
    return max_int(divide_up(width, max_width), divide_up(height, max_height));
}

tsr_rectangle thumbnail_size(int width, int height, int max_width, int max_height) {
    const int side = reduction(width, height, max_width, max_height);
    return (tsr_rectangle){.width = divide_up(width, side), .height = divide_up(height, side)};
}

// One colour for a square of pixels, over the paper.
static void reduce(const tsr_image *image, tsr_rectangle square, thumbnail_filter filter, uint8_t rgb[3]) {
    const int right = min_int(square.x + square.width, image->width);
    const int bottom = min_int(square.y + square.height, image->height);
    float sum[3] = {0};
    float most_saturation = 0;
    for (int y = square.y; y < bottom; y++) {
        for (int x = square.x; x < right; x++) {
            float rgba[4];
            rgba_at(image, (size_t)y * image->width + x, rgba);
            const float saturation = max_float(max_float(rgba[0], rgba[1]), rgba[2]) -
                                     min_float(min_float(rgba[0], rgba[1]), rgba[2]);
            const bool is_most_vivid = filter == THUMBNAIL_VIVID && saturation > most_saturation;
            most_saturation = is_most_vivid ? saturation : most_saturation;
            for (int channel = 0; channel < 3; channel++) {
                sum[channel] += lerp_float(SHEET_PAPER, 255 * rgba[channel], rgba[3]);
                rgb[channel] = is_most_vivid ? (uint8_t)rintf(255 * rgba[channel]) : rgb[channel];
            }
        }
    }
    for (int channel = 0; channel < 3 && most_saturation == 0; channel++) {
        rgb[channel] = (uint8_t)rintf(sum[channel] / (float)((right - square.x) * (bottom - square.y)));
    }
}

void thumbnail_draw(tsr_image *sheet, tsr_rectangle cell, const tsr_image *image, thumbnail_filter filter) {
    const int side = reduction(image->width, image->height, cell.width, cell.height);
    for (int y = 0; y * side < image->height; y++) {
        uint8_t *row = image_row(sheet, cell.y + y);
        for (int x = 0; x * side < image->width; x++) {
            reduce(image, (tsr_rectangle){x * side, y * side, side, side}, filter, row + 3 * (cell.x + x));
        }
    }
}
