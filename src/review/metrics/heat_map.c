#include "review/metrics/heat_map.h"

#include "base/elementary.h"
#include "base/reserved.h"
#include "image/font.h"
#include "review/metrics/pair.h"

#include <stdio.h>
#include <string.h>

enum { PIXELS_PER_TASK = 1 << 15, RAMP_STOPS = 5, RAMP_HEIGHT = 10, LEGEND_INK = 230, MASKED_OUT_GREY = 128 };

static void ramp_color(const float stops[RAMP_STOPS][3], float share, uint8_t rgb[3]) {
    const float place = clamp_float(share, 0, 1) * (RAMP_STOPS - 1);
    const int stop = min_int((int)place, RAMP_STOPS - 2);
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] =
            (uint8_t)rintf(lerp_float(stops[stop][channel], stops[stop + 1][channel], place - stop));
    }
}

// A change, however small, starts well along its ramp, so that it stands out from no change.
void heat_color(heat_kind kind, float share, uint8_t rgb[3]) {
    static const float rising[RAMP_STOPS][3] = {
        {0, 0, 0}, {128, 48, 224}, {240, 64, 96}, {255, 160, 32}, {255, 255, 176}};
    static const float diverging[RAMP_STOPS][3] = {
        {16, 48, 176}, {104, 160, 240}, {240, 240, 240}, {244, 136, 104}, {176, 16, 32}};
    if (kind == HEAT_SIGNED) {
        const float side = (float)((share > 0.5F) - (share < 0.5F));
        ramp_color(diverging, lerp_float(share, 0.5F + side / 2, 0.125F), rgb);
    } else {
        ramp_color(rising, kind == HEAT_ERROR ? share : 0.25F + 0.75F * share, rgb);
    }
}

heat_labels heat_scale_labels(heat_scale scale) {
    if (scale.kind == HEAT_LEVELS) {
        return (heat_labels){"1 level", "255"};
    }
    heat_labels labels = {.low = "0"};
    if (scale.kind == HEAT_SIGNED) {
        snprintf(labels.low, sizeof labels.low, "-%.3g", scale.range);
    }
    snprintf(labels.high, sizeof labels.high, "%s%.3g", scale.kind == HEAT_SIGNED ? "+" : "", scale.range);
    return labels;
}

typedef struct heat_job {
    image_pair pair;
    heat_kind kind;
    double max_delta, range; // in 8-bit levels
    uint8_t *out;
} heat_job;

static uint8_t dim_grey(const image_pair *pair, size_t pixel) {
    float rgba[4];
    rgba_at(&pair->reference, pixel, rgba);
    const float grey = clamp_float((0.3F * rgba[0] + 0.6F * rgba[1] + 0.1F * rgba[2]) * rgba[3], 0, 1);
    return (uint8_t)(64 * (pair->linear ? sqrtf(grey) : grey));
}

static float share_of(const heat_job *work, size_t pixel, double levels) {
    if (work->kind == HEAT_LEVELS) {
        return (float)(levels <= 1 ? 0 : levels >= 255 ? 1 : portable_log2(levels) / 8);
    }
    // Never so little that it would round to the middle of a signed scale.
    const float amount = levels >= work->range ? 1 : max_float((float)(levels / work->range), 1e-6F);
    if (work->kind != HEAT_SIGNED) {
        return amount;
    }
    return pair_signed_difference(&work->pair, pixel) < 0 ? 0.5F - amount / 2 : 0.5F + amount / 2;
}

static void draw_heat(void *job, size_t first, size_t end) {
    const heat_job *work = job;
    for (size_t pixel = first; pixel < end; pixel++) {
        uint8_t *rgb = work->out + 3 * pixel;
        double levels = 0;
        pair_differences(&work->pair, pixel, 1, &levels);
        if (levels > 0 && levels > work->max_delta) {
            heat_color(work->kind, share_of(work, pixel, levels), rgb);
        } else if (work->kind != HEAT_SIGNED) {
            memset(rgb, dim_grey(&work->pair, pixel), 3);
        } else if (pair_includes(&work->pair, pixel)) {
            heat_color(HEAT_SIGNED, 0.5F, rgb);
        } else {
            memset(rgb, MASKED_OUT_GREY, 3);
        }
    }
}

static double largest_finite_difference(const image_pair *pair) {
    double largest = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(&pair->image); pixel++) {
        double levels = 0;
        pair_differences(pair, pixel, 1, &levels);
        largest = isfinite(levels) && levels > largest ? levels : largest;
    }
    return pair_units_from_levels(pair, largest);
}

tsr_image *heat_map_draw(const tsr_context *context, const tsr_image *reference, const tsr_image *image,
                         const tsr_tolerance *tolerance, heat_scale *scale, tsr_error *error) {
    if (reference->width != image->width || reference->height != image->height) {
        error_set(error, "a heat map needs images of one size, not %dx%d and %dx%d", reference->width,
                  reference->height, image->width, image->height);
        return NULL;
    }
    arena memory = {0};
    heat_job work = {.kind = scale->kind};
    tsr_image *map = pair_prepare(context, &memory, reference, image, tolerance, &work.pair, error)
                         ? tsr_image_create(image->width, image->height, 3, TSR_UINT8, error)
                         : NULL;
    if (map) {
        if (scale->kind != HEAT_LEVELS && !(scale->range > 0)) {
            scale->range = largest_finite_difference(&work.pair);
        }
        work.max_delta = pair_levels_from_units(&work.pair, tolerance->max_delta);
        work.range = pair_levels_from_units(&work.pair, scale->range);
        work.out = map->pixels;
        pool_run_ranges(context->workers, image_pixel_count(map), PIXELS_PER_TASK, draw_heat, &work);
    }
    arena_free(&memory);
    return map;
}

void heat_legend_draw(tsr_image *page, int x, int y, int width, heat_scale scale) {
    for (int row = 0; row < RAMP_HEIGHT; row++) {
        for (int column = 0; column < width; column++) {
            heat_color(scale.kind, (float)column / (float)(width - 1),
                       (uint8_t *)image_row(page, y + row) + 3 * (x + column));
        }
    }
    const heat_labels labels = heat_scale_labels(scale);
    const int top = y + HEAT_LEGEND_HEIGHT - FONT_LINE_HEIGHT;
    const int high_width = min_int(FONT_ADVANCE * (int)strlen(labels.high), width / 2);
    font_draw(page, x, top, width / 2, labels.low, LEGEND_INK);
    font_draw(page, x + width - high_width, top, high_width, labels.high, LEGEND_INK);
    if (scale.kind == HEAT_SIGNED) {
        font_draw(page, x + (width - FONT_ADVANCE) / 2, top, FONT_ADVANCE, "0", LEGEND_INK);
    }
}

tsr_image *heat_map_with_legend(const tsr_context *context, const tsr_image *reference,
                                const tsr_image *image, const tsr_tolerance *tolerance, heat_scale scale,
                                tsr_error *error) {
    enum { MARGIN = 4 };
    tsr_image *map = heat_map_draw(context, reference, image, tolerance, &scale, error);
    if (!map || scale.kind == HEAT_LEVELS) {
        return map;
    }
    tsr_image *page = tsr_image_create(max_int(map->width, HEAT_LEGEND_MIN_WIDTH + 2 * MARGIN),
                                       map->height + MARGIN + HEAT_LEGEND_HEIGHT, 3, TSR_UINT8, error);
    if (page) {
        for (int y = 0; y < map->height; y++) {
            memcpy(image_row(page, y), image_row(map, y), image_row_size(map));
        }
        heat_legend_draw(page, MARGIN, map->height + MARGIN, page->width - 2 * MARGIN, scale);
    }
    tsr_image_free(map);
    return page;
}

tsr_image *tsr_heat_map(tsr_context *context, const tsr_image *reference, const tsr_image *image,
                        const tsr_tolerance *tolerance, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_tolerance limits = tolerance ? *tolerance : tsr_default_tolerance();
    if (!RESERVED_CHECK(tsr_tolerance, &limits, error)) {
        return NULL;
    }
    return heat_map_with_legend(context, reference, image, &limits, heat_scale_for(&limits), error);
}

tsr_image *tsr_signed_heat_map(tsr_context *context, const tsr_image *reference, const tsr_image *image,
                               const tsr_tolerance *tolerance, double range, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_tolerance limits = tolerance ? *tolerance : tsr_default_tolerance();
    if (!RESERVED_CHECK(tsr_tolerance, &limits, error)) {
        return NULL;
    }
    return heat_map_with_legend(context, reference, image, &limits, (heat_scale){HEAT_SIGNED, range}, error);
}
