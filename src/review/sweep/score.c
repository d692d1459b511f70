// How far a row is from its reference, in figures and in pictures.
#include "base/elementary.h"
#include "image/image.h"
#include "review/metrics/heat_map.h"
#include "review/sweep/sweep.h"

static float error_at(const traced_reference *reference, const tsr_image *ao, size_t pixel) {
    return fabsf(image_value(ao, pixel, 0) - image_value(&reference->ao, pixel, 0));
}

static int float_order(const void *first, const void *second) {
    const float a = *(const float *)first;
    const float b = *(const float *)second;
    return (a > b) - (a < b);
}

static bool score_ao(arena *scratch, const traced_reference *reference, const tsr_image *ao,
                     tsr_sweep_row *row, tsr_error *error) {
    float *errors = ARENA_NEW(scratch, float, image_pixel_count(ao), error);
    if (!errors) {
        return false;
    }
    size_t count = 0;
    double sum = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(ao); pixel++) {
        if (reference->surface[pixel]) {
            errors[count] = error_at(reference, ao, pixel);
            sum += (double)errors[count++];
        }
    }
    if (count == 0) {
        return FAIL(error, "the camera sees no surface, so there is no AO to compare");
    }
    qsort(errors, count, sizeof *errors, float_order);
    row->mae = sum / (double)count;
    row->p95 = (double)errors[(count * 95 + 99) / 100 - 1]; // the nearest rank
    return true;
}

bool sweep_score(tsr_context *context, const traced_reference *reference, const tsr_frame *frame,
                 tsr_sweep_row *row, tsr_error *error) {
    arena scratch = {0};
    tsr_difference difference = {0};
    const bool done = score_ao(&scratch, reference, tsr_frame_layer(frame, TSR_LAYER_AO), row, error) &&
                      tsr_compare(context, &reference->color, tsr_frame_layer(frame, TSR_LAYER_COLOR), NULL,
                                  &difference, error);
    arena_free(&scratch);

    const tsr_frame_stats *costs = tsr_frame_statistics(frame);
    row->flip = difference.flip;
    row->ao_ms = costs->ao_ms;
    row->render_ms = costs->render_ms;
    row->ao_bytes = costs->ao_bytes;
    return done;
}

static bool beats(const tsr_sweep_row *a, const tsr_sweep_row *b) {
    return row_total_ms(a) < row_total_ms(b) && a->mae < b->mae;
}

void sweep_rank(tsr_sweep_row *rows, size_t count, double target_error) {
    tsr_sweep_row *cheapest = NULL;
    for (tsr_sweep_row *row = rows; row != END_OF(rows, count); row++) {
        row->unbeaten = true;
        for (const tsr_sweep_row *other = rows; other != END_OF(rows, count); other++) {
            row->unbeaten &= !beats(other, row);
        }
        if (row->mae <= target_error && (!cheapest || row_total_ms(row) < row_total_ms(cheapest))) {
            cheapest = row;
        }
    }
    if (cheapest) {
        cheapest->recommended = true;
    }
}

// The AO in grey; or, given a reference, the error map.
static bool keep_ao_view(const tsr_context *context, arena *memory, const tsr_image *ao,
                         const traced_reference *reference, picture *kept, tsr_error *error) {
    tsr_image *view = tsr_image_create(ao->width, ao->height, reference ? 3 : 1, TSR_UINT8, error);
    if (!view) {
        return false;
    }
    uint8_t *out = view->pixels;
    for (size_t pixel = 0; pixel < image_pixel_count(ao); pixel++) {
        if (!reference) {
            out[pixel] = (uint8_t)rintf(255 * clamp_float(image_value(ao, pixel, 0), 0, 1));
        } else if (reference->surface[pixel]) {
            heat_color(error_at(reference, ao, pixel) / (float)ERROR_MAP_RANGE, out + 3 * pixel);
        }
    }
    const bool done = picture_make(context, memory, view, kept, error);
    tsr_image_free(view);
    return done;
}

bool sweep_keep_pictures(const tsr_context *context, arena *memory, const tsr_image *color,
                         const tsr_image *ao, const traced_reference *reference, sweep_pictures *pictures,
                         tsr_error *error) {
    *pictures = (sweep_pictures){.width = color->width, .height = color->height};
    return picture_make(context, memory, color, &pictures->views[VIEW_COLOR], error) &&
           keep_ao_view(context, memory, ao, NULL, &pictures->views[VIEW_AO], error) &&
           (!reference || keep_ao_view(context, memory, ao, reference, &pictures->views[VIEW_ERROR], error));
}
