#include "review/picture.h"

#include "image/codec.h"
#include "image/srgb.h"
#include "review/metrics/pair.h"

#include <libdeflate.h>

enum { PIXELS_PER_TASK = 1 << 15, VALUES_DEFLATE_LEVEL = 1 };

void value_range_include(value_range *range, const tsr_image *image) {
    for (size_t pixel = 0; pixel < image_pixel_count(image); pixel++) {
        for (int channel = 0; channel < image_color_channels(image); channel++) {
            const float value = image_value(image, pixel, channel);
            if (isfinite(value)) {
                *range = (value_range){min_float(range->low, value), max_float(range->high, value)};
            }
        }
    }
}

typedef struct view_job {
    const tsr_image *image;
    const value_range *data;
    uint8_t *out;
} view_job;

static float shown_value(const view_job *work, float value) {
    if (work->data && work->data->high > work->data->low) {
        return clamp_float((value - work->data->low) / (work->data->high - work->data->low), 0, 1);
    }
    const float clamped = clamp_float(value, 0, 1);
    return work->image->type == TSR_FLOAT && !work->data ? srgb_from_linear(clamped) : clamped;
}

static void draw_view(void *job, size_t first, size_t end) {
    const view_job *work = job;
    for (size_t pixel = first; pixel < end; pixel++) {
        float rgba[4];
        rgba_at(work->image, pixel, rgba);
        for (int channel = 0; channel < 4; channel++) {
            const float value =
                channel < 3 ? shown_value(work, rgba[channel]) : clamp_float(rgba[channel], 0, 1);
            work->out[4 * pixel + channel] = (uint8_t)rintf(255 * value);
        }
    }
}

bool picture_encode(arena *memory, const tsr_image *image, const char *extension, picture *made,
                    tsr_error *error) {
    byte_array file = {0};
    const uint8_t *bytes = image_encode(image, extension, &file, error)
                               ? arena_copy(memory, file.items, file.count, 1, error)
                               : NULL;
    *made = (picture){bytes, bytes ? file.count : 0};
    ARRAY_FREE(file);
    return bytes != NULL;
}

bool picture_make(const tsr_context *context, arena *memory, const tsr_image *image, const value_range *data,
                  picture *made, tsr_error *error) {
    if (image->type == TSR_UINT8) {
        return picture_encode(memory, image, ".png", made, error);
    }
    tsr_image *view = tsr_image_create(image->width, image->height, 4, TSR_UINT8, error);
    if (!view) {
        return false;
    }
    pool_run_ranges(context->workers, image_pixel_count(view), PIXELS_PER_TASK, draw_view,
                    &(view_job){image, data, view->pixels});
    const bool done = picture_encode(memory, view, ".png", made, error);
    tsr_image_free(view);
    return done;
}

bool picture_pack_values(arena *memory, const tsr_image *image, picture *made, tsr_error *error) {
    enum { HEADER_SIZE = 2 };
    *made = (picture){0};
    if (image->type == TSR_UINT8) {
        return true;
    }
    const size_t size = image_pixel_count(image) * image_pixel_size(image);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(VALUES_DEFLATE_LEVEL);
    const size_t room = compressor ? libdeflate_zlib_compress_bound(compressor, size) : 0;
    uint8_t *packed = compressor ? malloc(HEADER_SIZE + room) : NULL;
    if (packed) {
        packed[0] = (uint8_t)image->channels;
        packed[1] = (uint8_t)image->type;
        const size_t used = HEADER_SIZE + libdeflate_zlib_compress(compressor, image->pixels, size,
                                                                   packed + HEADER_SIZE, room);
        made->bytes = arena_copy(memory, packed, used, 1, error);
        made->size = made->bytes ? used : 0;
    }
    free(packed);
    libdeflate_free_compressor(compressor);
    return made->bytes || FAIL(error, "out of memory");
}
