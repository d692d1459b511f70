// How far a row is from its reference, in figures and in pictures.
#include "base/elementary.h"
#include "review/metrics/heat_map.h"
#include "review/metrics/pair.h"
#include "review/sweep/sweep.h"

// Of a colour, the mean over its three channels, each weighted by its alpha.
static float error_at(const traced_reference *reference, sweep_layer layer, const tsr_image *image,
                      size_t pixel) {
    if (layer == SWEEP_AO) {
        return fabsf(image_value(image, pixel, 0) - image_value(&reference->ao, pixel, 0));
    }
    float a[4];
    float b[4];
    rgba_at(&reference->color, pixel, a);
    rgba_at(image, pixel, b);
    float sum = 0;
    for (int channel = 0; channel < 3; channel++) {
        sum += fabsf(a[channel] * a[3] - b[channel] * b[3]);
    }
    return sum / 3;
}

static int float_order(const void *first, const void *second) {
    const float a = *(const float *)first;
    const float b = *(const float *)second;
    return (a > b) - (a < b);
}

static bool summarize_errors(float *errors, const traced_reference *reference, sweep_layer layer,
                             const tsr_image *image, tsr_sweep_row *row, tsr_error *error) {
    size_t count = 0;
    double sum = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(image); pixel++) {
        if (!reference->surface[pixel]) {
            continue;
        }
        errors[count] = error_at(reference, layer, image, pixel);
        if (!isfinite(errors[count])) {
            return FAIL(error, "has a NaN or an infinity at (%zu, %zu)", pixel % (size_t)image->width,
                        pixel / (size_t)image->width);
        }
        sum += (double)errors[count++];
    }
    if (count == 0) {
        return FAIL(error, "the camera sees no surface, so there is nothing to compare");
    }
    qsort(errors, count, sizeof *errors, float_order);
    row->mae = sum / (double)count;
    row->p95 = (double)errors[(count * 95 + 99) / 100 - 1]; // the nearest rank
    return true;
}

bool sweep_score_layer(const traced_reference *reference, sweep_layer layer, const tsr_image *image,
                       tsr_sweep_row *row, tsr_error *error) {
    arena scratch = {0};
    float *errors = ARENA_NEW(&scratch, float, image_pixel_count(image), error);
    const bool done = errors && summarize_errors(errors, reference, layer, image, row, error);
    arena_free(&scratch);
    return done;
}

static bool beats(const tsr_sweep_row *a, const tsr_sweep_row *b) {
    return row_total_ms(a) < row_total_ms(b) && a->mae < b->mae;
}

void sweep_rank(tsr_sweep_row *rows, size_t count, double target_error) {
    tsr_sweep_row *cheapest = NULL;
    for (tsr_sweep_row *row = rows; row != END_OF(rows, count); row++) {
        row->unbeaten = row_is_timed(row);
        for (const tsr_sweep_row *other = rows; other != END_OF(rows, count); other++) {
            row->unbeaten &= !beats(other, row);
        }
        if (row_is_timed(row) && row->mae <= target_error &&
            (!cheapest || row_total_ms(row) < row_total_ms(cheapest))) {
            cheapest = row;
        }
    }
    if (cheapest) {
        cheapest->recommended = true;
    }
}

static bool keep_grey(arena *memory, const tsr_image *ao, picture *kept, tsr_error *error) {
    tsr_image *grey = tsr_image_create(ao->width, ao->height, 1, TSR_UINT8, error);
    for (size_t pixel = 0; grey && pixel < image_pixel_count(ao); pixel++) {
        ((uint8_t *)grey->pixels)[pixel] = (uint8_t)rintf(255 * clamp_float(image_value(ao, pixel, 0), 0, 1));
    }
    const bool done = grey && picture_encode(memory, grey, ".png", kept, error);
    tsr_image_free(grey);
    return done;
}

static bool keep_error_map(tsr_sweep *sweep, const traced_reference *reference, sweep_layer layer,
                           const tsr_image *image, sweep_pictures *pictures, tsr_error *error) {
    tsr_image *map = tsr_image_create(image->width, image->height, 3, TSR_UINT8, error);
    float largest = -1;
    for (size_t pixel = 0; map && pixel < image_pixel_count(image); pixel++) {
        const float amount = reference->surface[pixel] ? error_at(reference, layer, image, pixel) : 0;
        heat_color(HEAT_ERROR, amount / (float)sweep_error_scale(sweep).range,
                   (uint8_t *)map->pixels + 3 * pixel);
        if (amount > largest) {
            largest = amount;
            pictures->worst[layer][0] = (int)(pixel % (size_t)image->width);
            pictures->worst[layer][1] = (int)(pixel / (size_t)image->width);
        }
    }
    const bool done = map && picture_encode(&sweep->memory, map, ".png", &pictures->errors[layer], error);
    tsr_image_free(map);
    return done;
}

bool sweep_keep_layer(tsr_sweep *sweep, const traced_reference *reference, sweep_layer layer,
                      const tsr_image *image, sweep_pictures *pictures, tsr_error *error) {
    arena *memory = &sweep->memory;
    pictures->width = image->width;
    pictures->height = image->height;
    picture *shown = &pictures->shown[layer];
    return (layer == SWEEP_AO ? keep_grey(memory, image, shown, error)
                              : picture_encode(memory, image, ".png", shown, error)) &&
           (!reference || keep_error_map(sweep, reference, layer, image, pictures, error));
}

bool sweep_keep_reference(tsr_sweep *sweep, sweep_reference *reference, tsr_error *error) {
    const traced_reference *traced = &reference->traced;
    const tsr_image mask = {traced->ao.width, traced->ao.height, 1, TSR_UINT8, .pixels = traced->surface};
    return sweep_keep_layer(sweep, NULL, SWEEP_COLOR, &traced->color, &reference->pictures, error) &&
           picture_encode(&sweep->memory, &mask, ".png", &reference->mask_file, error) &&
           (sweep_scored_layer(sweep) != SWEEP_AO ||
            (sweep_keep_layer(sweep, NULL, SWEEP_AO, &traced->ao, &reference->pictures, error) &&
             picture_encode(&sweep->memory, &traced->ao, ".pfm", &reference->ao_file, error)));
}
