#include "review/metrics/heat_map.h"

#include "image/srgb.h"
#include "review/metrics/pair.h"

#include <string.h>

enum { PIXELS_PER_TASK = 1 << 15 };

void heat_color(float share, uint8_t rgb[3]) {
    // pages/page.css draws the same ramp in its legends.
    static const float stops[5][3] = {
        {0, 0, 0}, {128, 48, 224}, {240, 64, 96}, {255, 160, 32}, {255, 255, 176}};
    const float place = clamp_float(share, 0, 1) * 4;
    const int stop = min_int((int)place, 3);
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] =
            (uint8_t)rintf(lerp_float(stops[stop][channel], stops[stop + 1][channel], place - stop));
    }
}

typedef struct heat_job {
    image_pair pair;
    double max_delta;
    uint8_t *out;
} heat_job;

static uint8_t dim_grey(const image_pair *pair, size_t pixel) {
    float rgba[4];
    rgba_at(&pair->reference, pixel, rgba);
    const float grey = clamp_float((0.3F * rgba[0] + 0.6F * rgba[1] + 0.1F * rgba[2]) * rgba[3], 0, 1);
    return (uint8_t)(64 * (pair->linear ? sqrtf(grey) : grey));
}

static void paint_heat(void *job, size_t first, size_t end) {
    const heat_job *work = job;
    for (size_t pixel = first; pixel < end; pixel++) {
        double levels = 0;
        pair_differences(&work->pair, pixel, 1, &levels);
        if (levels > 0 && levels > work->max_delta) {
            // Logarithmic, and never darker than violet: the smallest change must stand out.
            const double octaves = levels <= 1 ? 0 : levels >= 255 ? 8 : portable_log2(levels);
            heat_color((float)(0.25 + 0.75 * octaves / 8), work->out + 3 * pixel);
        } else {
            memset(work->out + 3 * pixel, dim_grey(&work->pair, pixel), 3);
        }
    }
}

tsr_image *tsr_heat_map(tsr_context *context, const tsr_image *reference, const tsr_image *image,
                        const tsr_tolerance *tolerance, tsr_error *error) {
    if (reference->width != image->width || reference->height != image->height) {
        error_set(error, "a heat map needs images of one size, not %dx%d and %dx%d", reference->width,
                  reference->height, image->width, image->height);
        return NULL;
    }
    const tsr_tolerance limits = tolerance ? *tolerance : tsr_default_tolerance();
    arena memory = {0};
    heat_job work = {.max_delta = limits.max_delta};
    tsr_image *map = pair_prepare(context, &memory, reference, image, &limits, &work.pair, error)
                         ? tsr_image_create(image->width, image->height, 3, TSR_UINT8, error)
                         : NULL;
    if (map) {
        work.out = map->pixels;
        pool_run_ranges(context->workers, image_pixel_count(map), PIXELS_PER_TASK, paint_heat, &work);
    }
    arena_free(&memory);
    return map;
}

typedef struct view_job {
    const tsr_image *image;
    uint8_t *out;
} view_job;

static void paint_view(void *job, size_t first, size_t end) {
    const view_job *work = job;
    for (size_t pixel = first; pixel < end; pixel++) {
        float rgba[4];
        rgba_at(work->image, pixel, rgba);
        for (int channel = 0; channel < 4; channel++) {
            const float value = clamp_float(rgba[channel], 0, 1);
            const bool linear = work->image->type == TSR_FLOAT && channel < 3;
            work->out[4 * pixel + channel] = (uint8_t)rintf(255 * (linear ? srgb_from_linear(value) : value));
        }
    }
}

tsr_image *viewable_image(const tsr_context *context, const tsr_image *image, tsr_error *error) {
    tsr_image *view = tsr_image_create(image->width, image->height, 4, TSR_UINT8, error);
    if (view) {
        pool_run_ranges(context->workers, image_pixel_count(view), PIXELS_PER_TASK, paint_view,
                        &(view_job){image, view->pixels});
    }
    return view;
}
