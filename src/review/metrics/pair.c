#include "review/metrics/pair.h"

#include "base/elementary.h"

#include <string.h>

enum { PIXELS_PER_TASK = 1 << 16 };

static void store_sample(const tsr_image *image, size_t index, float value) {
    switch (image->type) {
    case TSR_UINT8:
        ((uint8_t *)image->pixels)[index] = (uint8_t)rintf(value * 255);
        break;
    case TSR_UINT16:
        ((uint16_t *)image->pixels)[index] = (uint16_t)rintf(value * 65535);
        break;
    default:
        ((float *)image->pixels)[index] = value;
    }
}

typedef struct widening {
    const tsr_image *from, *to;
} widening;

static void widen_pixels(void *job, size_t first, size_t end) {
    const widening *work = job;
    const int channels = work->to->channels;
    for (size_t pixel = first; pixel < end; pixel++) {
        float rgba[4];
        rgba_at(work->from, pixel, rgba);
        for (int channel = 0; channel < channels; channel++) {
            const bool alpha = image_has_alpha(work->to) && channel == channels - 1;
            store_sample(work->to, pixel * channels + channel, rgba[alpha ? 3 : channel]);
        }
    }
}

// Gives `to`, whose layout holds all of `from`'s values, its pixels.
static bool take_pixels(const tsr_context *context, arena *memory, const tsr_image *from, bool must_copy,
                        tsr_image *to, tsr_error *error) {
    if (from->channels == to->channels && from->type == to->type) {
        to->pixels =
            must_copy ? arena_copy(memory, from->pixels, image_pixel_count(to), image_pixel_size(to), error)
                      : from->pixels;
        return to->pixels != NULL;
    }
    to->pixels = arena_allocate(memory, image_pixel_count(to), image_pixel_size(to), error);
    if (to->pixels) {
        pool_run_ranges(context->workers, image_pixel_count(to), PIXELS_PER_TASK, widen_pixels,
                        &(widening){from, to});
    }
    return to->pixels != NULL;
}

static int clip_edge(int64_t edge, int limit) {
    return edge < 0 ? 0 : edge > limit ? limit : (int)edge;
}

static void ignore(const image_pair *pair, tsr_rectangle area) {
    const tsr_image *image = &pair->image;
    const int left = clip_edge(area.x, image->width);
    const int right = clip_edge((int64_t)area.x + area.width, image->width);
    const int bottom = clip_edge((int64_t)area.y + area.height, image->height);
    for (int y = clip_edge(area.y, image->height); y < bottom && left < right; y++) {
        const size_t offset = ((size_t)y * image->width + left) * image_pixel_size(image);
        memcpy((char *)image->pixels + offset, (const char *)pair->reference.pixels + offset,
               (right - left) * image_pixel_size(image));
    }
}

static bool apply_mask(arena *memory, const tsr_image *mask, image_pair *pair, tsr_error *error) {
    if (mask->width != pair->image.width || mask->height != pair->image.height) {
        return FAIL(error, "the mask is %dx%d, but the images are %dx%d", mask->width, mask->height,
                    pair->image.width, pair->image.height);
    }
    uint8_t *chosen = ARENA_NEW(memory, uint8_t, image_pixel_count(mask), error);
    if (!chosen) {
        return false;
    }
    const size_t size = image_pixel_size(&pair->image);
    pair->chosen = chosen;
    pair->chosen_count = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(mask); pixel++) {
        float rgba[4];
        rgba_at(mask, pixel, rgba);
        chosen[pixel] = (rgba[0] != 0 || rgba[1] != 0 || rgba[2] != 0) && rgba[3] != 0;
        pair->chosen_count += chosen[pixel];
        if (!chosen[pixel]) {
            memcpy((char *)pair->image.pixels + pixel * size,
                   (const char *)pair->reference.pixels + pixel * size, size);
        }
    }
    return pair->chosen_count > 0 ||
           FAIL(error, "the mask is black or transparent everywhere, so it leaves no pixel to compare");
}

bool pair_prepare(const tsr_context *context, arena *memory, const tsr_image *reference,
                  const tsr_image *image, const tsr_tolerance *tolerance, image_pair *pair,
                  tsr_error *error) {
    const tsr_image layout = {
        .width = image->width,
        .height = image->height,
        .channels = max_int(image_color_channels(reference), image_color_channels(image)) +
                    (image_has_alpha(reference) || image_has_alpha(image)),
        .type = reference->type > image->type ? reference->type : image->type,
    };
    *pair = (image_pair){layout, layout, reference->type == TSR_FLOAT && image->type == TSR_FLOAT,
                         tolerance->data, .chosen_count = image_pixel_count(image)};
    if (!take_pixels(context, memory, reference, false, &pair->reference, error) ||
        !take_pixels(context, memory, image, tolerance->ignored_count > 0 || tolerance->mask, &pair->image,
                     error)) {
        return false;
    }
    for (size_t index = 0; index < tolerance->ignored_count; index++) {
        ignore(pair, tolerance->ignored[index]);
    }
    return !tolerance->mask || apply_mask(memory, tolerance->mask, pair, error);
}

double pair_levels_from_units(const image_pair *pair, double units) {
    const tsr_channel_type type = pair->data ? pair->image.type : TSR_UINT8;
    return type == TSR_UINT8 ? units : type == TSR_UINT16 ? units / 257 : units * 255;
}

double pair_units_from_levels(const image_pair *pair, double levels) {
    const tsr_channel_type type = pair->data ? pair->image.type : TSR_UINT8;
    return type == TSR_UINT8 ? levels : type == TSR_UINT16 ? levels * 257 : levels / 255;
}

static double float_distance(float a, float b) {
    if (a == b || (isnan(a) && isnan(b))) {
        return 0;
    }
    return isnan(a) || isnan(b) ? (double)INFINITY : fabs((double)a - (double)b);
}

// The common case, in integers.
static error_sums byte_differences(const image_pair *pair, size_t first, int count, double *largest) {
    const int channels = pair->image.channels;
    const uint8_t *a = (const uint8_t *)pair->reference.pixels + first * channels;
    const uint8_t *b = (const uint8_t *)pair->image.pixels + first * channels;
    int64_t squared = 0;
    int64_t absolute = 0;
    int last_channel = 0;
    for (int pixel = 0; pixel < count; pixel++) {
        int most = 0;
        int levels = 0;
        for (int channel = 0; channel < channels; channel++) {
            levels = abs(*a++ - *b++);
            most = max_int(most, levels);
            squared += levels * levels;
            absolute += levels;
        }
        last_channel |= levels;
        largest[pixel] = most;
    }
    return (error_sums){(double)squared, (double)absolute,
                        image_has_alpha(&pair->image) && last_channel != 0};
}

// Whole levels of 16-bit images come out exact, so that a tolerance of n accepts n.
static double deep_levels_apart(const image_pair *pair, size_t index) {
    const void *a = pair->reference.pixels;
    const void *b = pair->image.pixels;
    if (pair->image.type == TSR_UINT16) {
        return abs(((const uint16_t *)a)[index] - ((const uint16_t *)b)[index]) / 257.0;
    }
    return float_distance(((const float *)a)[index], ((const float *)b)[index]) * 255;
}

error_sums pair_differences(const image_pair *pair, size_t first, int count, double *largest) {
    if (pair->image.type == TSR_UINT8) {
        return byte_differences(pair, first, count, largest);
    }
    const int channels = pair->image.channels;
    error_sums sum = {0};
    for (int pixel = 0; pixel < count; pixel++) {
        largest[pixel] = 0;
        for (int channel = 0; channel < channels; channel++) {
            const double levels = deep_levels_apart(pair, (first + pixel) * channels + channel);
            largest[pixel] = levels > largest[pixel] ? levels : largest[pixel];
            error_sums_add(&sum, (error_sums){levels * levels, levels,
                                              levels > 0 && channel == image_color_channels(&pair->image)});
        }
    }
    return sum;
}

double pair_signed_difference(const image_pair *pair, size_t pixel) {
    double levels = 0;
    pair_differences(pair, pixel, 1, &levels);
    float widest = 0;
    for (int channel = 0; channel < pair->image.channels; channel++) {
        const float gap =
            image_value(&pair->image, pixel, channel) - image_value(&pair->reference, pixel, channel);
        widest = fabsf(gap) > fabsf(widest) ? gap : widest;
    }
    return widest < 0 ? -levels : levels;
}

bool pair_is_equal(const image_pair *pair, size_t first, size_t count) {
    const size_t size = image_pixel_size(&pair->image);
    return memcmp((const char *)pair->reference.pixels + first * size,
                  (const char *)pair->image.pixels + first * size, count * size) == 0;
}
