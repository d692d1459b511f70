// Comparing two images in two passes over tiles: the first finds what differs, and the second spends FLIP and
// SSIM only within reach of it. Everywhere else their errors are exactly zero.
#include "review/metrics/compare.h"

#include "base/elementary.h"
#include "base/reserved.h"
#include "review/metrics/perception.h"

#include <inttypes.h>
#include <stdio.h>

// FLIP and SSIM of this many pixels add little to the time that a large image takes to decode.
enum { FEW_PIXELS = 500 * 1000 };

// Right and bottom are exclusive; all zero is empty.
typedef struct area {
    int left, top, right, bottom;
} area;

typedef struct tally {
    area differing, changed; // by any amount, and by more than the tolerance
    uint64_t changed_pixels;
    double largest; // in 8-bit levels
    int largest_x, largest_y;
    error_sums sums;
    perceived_error perceived;
} tally;

typedef struct comparison {
    isa set;
    image_pair pair;
    bool perceptual;
    double max_delta;
    int columns, rows;
    tally *tiles;
    perception_filters filters;
    perception_scratch *scratch; // one a worker
} comparison;

static bool is_empty(area a) {
    return a.left >= a.right || a.top >= a.bottom;
}

static area area_union(area a, area b) {
    if (is_empty(a) || is_empty(b)) {
        return is_empty(a) ? b : a;
    }
    return (area){min_int(a.left, b.left), min_int(a.top, b.top), max_int(a.right, b.right),
                  max_int(a.bottom, b.bottom)};
}

static tsr_rectangle rectangle_of(area a) {
    return (tsr_rectangle){a.left, a.top, a.right - a.left, a.bottom - a.top};
}

static area tile_area(const comparison *work, int column, int row) {
    return (area){column * REGION_SIDE, row * REGION_SIDE,
                  min_int((column + 1) * REGION_SIDE, work->pair.image.width),
                  min_int((row + 1) * REGION_SIDE, work->pair.image.height)};
}

// From the first to the last of a row's pixels that differ by more than `limit`.
static area span_above(const double *levels, area row, double limit) {
    area span = row;
    while (span.left < span.right && levels[span.left - row.left] <= limit) {
        span.left++;
    }
    while (span.left < span.right && levels[span.right - 1 - row.left] <= limit) {
        span.right--;
    }
    return is_empty(span) ? (area){0} : span;
}

static void tally_row(const comparison *work, area row, tally *tile) {
    const size_t first = (size_t)row.top * work->pair.image.width + row.left;
    const int count = row.right - row.left;
    if (pair_is_equal(&work->pair, first, count)) {
        return;
    }
    double levels[REGION_SIDE];
    error_sums_add(&tile->sums, pair_differences(&work->pair, first, count, levels));
    tile->differing = area_union(tile->differing, span_above(levels, row, 0));
    tile->changed = area_union(tile->changed, span_above(levels, row, work->max_delta));
    for (int index = 0; index < count; index++) {
        tile->changed_pixels += levels[index] > work->max_delta;
        if (levels[index] > tile->largest) {
            tile->largest = levels[index];
            tile->largest_x = row.left + index;
            tile->largest_y = row.top;
        }
    }
}

static void tally_band(void *job, size_t row, int worker) {
    (void)worker;
    const comparison *work = job;
    const area band = tile_area(work, 0, (int)row);
    for (int y = band.top; y < band.bottom; y++) {
        for (int column = 0; column < work->columns; column++) {
            const area tile = tile_area(work, column, (int)row);
            tally_row(work, (area){tile.left, y, tile.right, y + 1},
                      &work->tiles[row * work->columns + column]);
        }
    }
}

// The part of a tile whose filters reach a difference.
static area affected_area(const comparison *work, int column, int row) {
    const area tile = tile_area(work, column, row);
    area affected = {0};
    for (int y = max_int(row - 1, 0); y <= min_int(row + 1, work->rows - 1); y++) {
        for (int x = max_int(column - 1, 0); x <= min_int(column + 1, work->columns - 1); x++) {
            const area source = work->tiles[y * work->columns + x].differing;
            const area reached = {max_int(source.left - REGION_HALO, tile.left),
                                  max_int(source.top - REGION_HALO, tile.top),
                                  min_int(source.right + REGION_HALO, tile.right),
                                  min_int(source.bottom + REGION_HALO, tile.bottom)};
            affected = is_empty(source) ? affected : area_union(affected, reached);
        }
    }
    return affected;
}

static int64_t count_affected_pixels(const comparison *work) {
    int64_t count = 0;
    for (int index = 0; index < work->columns * work->rows; index++) {
        const area affected = affected_area(work, index % work->columns, index / work->columns);
        count += is_empty(affected) ? 0 : (affected.right - affected.left) * (affected.bottom - affected.top);
    }
    return count;
}

static void perceive_tile(void *job, size_t index, int worker) {
    const comparison *work = job;
    const area affected = affected_area(work, (int)index % work->columns, (int)index / work->columns);
    if (!is_empty(affected)) {
        work->tiles[index].perceived = perceive_region(work->set, &work->filters, &work->pair,
                                                       rectangle_of(affected), &work->scratch[worker]);
    }
}

static tally add_up(const comparison *work) {
    tally total = {0};
    for (const tally *tile = work->tiles; tile < work->tiles + work->columns * work->rows; tile++) {
        total.changed = area_union(total.changed, tile->changed);
        total.changed_pixels += tile->changed_pixels;
        error_sums_add(&total.sums, tile->sums);
        total.perceived.flip += tile->perceived.flip;
        total.perceived.dissimilarity += tile->perceived.dissimilarity;
        if (tile->largest > total.largest) {
            total.largest = tile->largest;
            total.largest_x = tile->largest_x;
            total.largest_y = tile->largest_y;
        }
    }
    return total;
}

static bool measure(const tsr_context *context, arena *memory, comparison *work, tsr_error *error) {
    work->columns = (work->pair.image.width + REGION_SIDE - 1) / REGION_SIDE;
    work->rows = (work->pair.image.height + REGION_SIDE - 1) / REGION_SIDE;
    const size_t tile_count = (size_t)work->columns * work->rows;
    work->tiles = ARENA_NEW(memory, tally, tile_count, error);
    if (!work->tiles) {
        return false;
    }
    pool_run(context->workers, work->rows, tally_band, work);
    if (add_up(work).largest == 0 || work->pair.data) {
        return true;
    }
    if (!work->perceptual && count_affected_pixels(work) > FEW_PIXELS) {
        work->tiles[0].perceived = (perceived_error){NAN, NAN};
        return true;
    }
    work->filters = perception_filters_make();
    work->scratch = ARENA_NEW(memory, perception_scratch, pool_threads(context->workers), error);
    if (work->scratch) {
        pool_run(context->workers, tile_count, perceive_tile, work);
    }
    return work->scratch != NULL;
}

static tsr_difference difference_of(const tally *total, const image_pair *pair) {
    const tsr_image *layout = &pair->image;
    const double pixels = (double)pair->chosen_count;
    // Alpha that is the same throughout must not dilute the mean.
    const int channels = image_color_channels(layout) + total->sums.alpha_differs;
    const double rmse = sqrt(total->sums.squared / (pixels * channels)) / 255;
    const double decibels_per_octave = 6.020599913279624;
    tsr_difference found = {
        .same_size = true,
        .width = layout->width,
        .height = layout->height,
        .changed_pixels = total->changed_pixels,
        .bounds = rectangle_of(total->changed),
        .max_delta = total->largest,
        .max_delta_x = total->largest_x,
        .max_delta_y = total->largest_y,
        .rmse = rmse,
        .psnr = rmse == 0     ? (double)INFINITY
                : isinf(rmse) ? -(double)INFINITY
                              : -decibels_per_octave * portable_log2(rmse),
        .ssim = 1 - total->perceived.dissimilarity / pixels,
        .flip = total->perceived.flip / pixels,
        .mae = total->sums.absolute / (pixels * channels) / 255,
        .compared_pixels = pair->chosen_count,
        .data = pair->data,
    };
    if (pair->data) {
        found.max_delta = pair_units_from_levels(pair, found.max_delta);
        found.rmse = pair_units_from_levels(pair, 255 * found.rmse);
        found.mae = pair_units_from_levels(pair, 255 * found.mae);
        found.psnr = found.ssim = found.flip = NAN;
    }
    return found;
}

double changed_percentage(const tsr_difference *difference) {
    return 100 * (double)difference->changed_pixels / (double)difference->compared_pixels;
}

static bool is_within(const tsr_difference *difference, const tsr_tolerance *tolerance) {
    const bool means_hold = (tolerance->max_flip < 0 || difference->flip <= tolerance->max_flip) &&
                            (tolerance->max_mae <= 0 || difference->mae <= tolerance->max_mae);
    if ((tolerance->max_flip >= 0 || tolerance->max_mae > 0) && tolerance->max_delta < 0 &&
        tolerance->max_pixels < 0) {
        return means_hold && isfinite(difference->max_delta); // FLIP would take a NaN for black
    }
    const double changed = tolerance->max_pixels_is_percentage ? changed_percentage(difference)
                                                               : (double)difference->changed_pixels;
    return means_hold && (changed == 0 || changed <= tolerance->max_pixels);
}

static void summarize(tsr_difference *difference) {
    if (difference->max_delta == 0) {
        snprintf(difference->summary, sizeof difference->summary, "no pixel changed");
        return;
    }
    const tsr_rectangle bounds = difference->bounds;
    char changed[128] = "no pixel changed by more than the tolerance";
    if (difference->changed_pixels > 0) {
        snprintf(changed, sizeof changed, "%" PRIu64 " pixel%s changed (%.3g%%) within %dx%d at (%d, %d)",
                 difference->changed_pixels, difference->changed_pixels == 1 ? "" : "s",
                 changed_percentage(difference), bounds.width, bounds.height, bounds.x, bounds.y);
    }
    char largest[32] = "a NaN or an infinity";
    if (isfinite(difference->max_delta)) {
        snprintf(largest, sizeof largest, "%.4g%s", difference->max_delta, difference->data ? "" : "/255");
    }
    char mean[48] = "";
    if (difference->data) {
        snprintf(mean, sizeof mean, "; mean absolute error %.3g", difference->mae);
    } else if (!isnan(difference->flip)) {
        snprintf(mean, sizeof mean, "; FLIP %.3g", difference->flip);
    }
    snprintf(difference->summary, sizeof difference->summary, "%s; largest difference %s at (%d, %d)%s",
             changed, largest, difference->max_delta_x, difference->max_delta_y, mean);
}

tsr_tolerance tsr_default_tolerance(void) {
    return (tsr_tolerance){.max_delta = -1, .max_pixels = -1, .max_flip = -1};
}

bool compare_images(const tsr_context *context, const tsr_image *reference, const tsr_image *image,
                    const tsr_tolerance *limits, bool perceptual, tsr_difference *difference,
                    tsr_error *error) {
    *difference = (tsr_difference){0};
    if (limits->data && limits->max_flip >= 0) {
        return FAIL(error, "FLIP is for colours, so it cannot limit a difference of data");
    }
    if (reference->width != image->width || reference->height != image->height) {
        snprintf(difference->summary, sizeof difference->summary,
                 "the sizes differ: the reference is %dx%d and the image is %dx%d", reference->width,
                 reference->height, image->width, image->height);
        return true;
    }
    arena memory = {0};
    comparison work = {.set = context->isa, .perceptual = perceptual || limits->max_flip >= 0};
    bool done = pair_prepare(context, &memory, reference, image, limits, &work.pair, error);
    work.max_delta = limits->max_delta > 0 ? pair_levels_from_units(&work.pair, limits->max_delta) : 0;
    done = done && measure(context, &memory, &work, error);
    if (done) {
        const tally total = add_up(&work);
        *difference = difference_of(&total, &work.pair);
        difference->passed = is_within(difference, limits);
        summarize(difference);
    }
    arena_free(&memory);
    return done;
}

bool tsr_compare(tsr_context *context, const tsr_image *reference, const tsr_image *image,
                 const tsr_tolerance *tolerance, tsr_difference *difference, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_tolerance limits = tolerance ? *tolerance : tsr_default_tolerance();
    if (!RESERVED_CHECK(tsr_tolerance, &limits, error)) {
        return false;
    }
    return compare_images(context, reference, image, &limits, true, difference, error);
}
