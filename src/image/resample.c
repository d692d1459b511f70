#include "image/resample.h"

#include "image/srgb.h"

typedef struct resampler {
    const tsr_image *picture;
    float linear_from_byte[UINT8_MAX + 1];
} resampler;

static float linear_value(const resampler *from, size_t pixel, int channel) {
    const tsr_image *picture = from->picture;
    if (picture->type == TSR_UINT8) {
        return from->linear_from_byte[(
            (const uint8_t *)picture->pixels)[pixel * (size_t)picture->channels + (size_t)channel]];
    }
    const float value = image_value(picture, pixel, channel);
    return picture->type == TSR_UINT16 ? linear_from_srgb(value) : clamp_float(value, 0, 1e30F);
}

// A box at least one of the picture's pixels wide, within the picture.
typedef struct footprint {
    double low, high;
} footprint;

static footprint footprint_of(int index, int count, double step, int picture_side) {
    const double half = (step > 1 ? step : 1) / 2;
    const double center = picture_side / 2.0 + (index + 0.5 - count / 2.0) * step;
    return (footprint){center > half ? center - half : 0,
                       center + half < picture_side ? center + half : picture_side};
}

static double share_of(footprint covered, int pixel) {
    const double low = covered.low > pixel ? covered.low : pixel;
    const double high = covered.high < pixel + 1 ? covered.high : pixel + 1;
    return (high - low) / (covered.high - covered.low);
}

static void average(const resampler *from, footprint across, footprint down, float result[4]) {
    const tsr_image *picture = from->picture;
    const bool is_grey = image_color_channels(picture) == 1;
    double sum[4] = {0};
    for (int y = (int)down.low; y < down.high; y++) {
        for (int x = (int)across.low; x < across.high; x++) {
            const size_t pixel = (size_t)y * (size_t)picture->width + (size_t)x;
            const float alpha = image_has_alpha(picture)
                                    ? clamp_float(image_value(picture, pixel, picture->channels - 1), 0, 1)
                                    : 1;
            const double weight = share_of(across, x) * share_of(down, y) * (double)alpha;
            for (int channel = 0; channel < 3; channel++) {
                sum[channel] += weight * (double)linear_value(from, pixel, is_grey ? 0 : channel);
            }
            sum[3] += weight;
        }
    }
    for (int channel = 0; channel < 4; channel++) {
        result[channel] = (float)sum[channel];
    }
}

tsr_image *image_resample(const tsr_image *picture, int width, int height, tsr_error *error) {
    resampler from = {.picture = picture};
    for (int code = 0; code <= UINT8_MAX; code++) {
        from.linear_from_byte[code] = linear_from_srgb((float)code / UINT8_MAX);
    }
    const double across = (double)picture->width / width;
    const double down = (double)picture->height / height;
    const double step = across < down ? across : down;
    tsr_image *result = tsr_image_create(width, height, 4, TSR_FLOAT, error);
    for (int y = 0; result && y < height; y++) {
        float *row = image_row(result, y);
        for (int x = 0; x < width; x++) {
            average(&from, footprint_of(x, width, step, picture->width),
                    footprint_of(y, height, step, picture->height), row + 4 * (size_t)x);
        }
    }
    return result;
}
