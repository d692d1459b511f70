// Writes OpenEXR files: scan lines of 32-bit floats, with ZIP compression, which loses nothing.
#include "image/formats/exr.h"

#include <stdio.h>

enum { ROWS_PER_CHUNK = 16, ZIP_LEVEL = 1 }; // the first is fixed by the compression

typedef struct named_channel {
    char name[40];
    const tsr_image *image;
    int channel;
} named_channel;

// By name, as the file has them.
typedef struct channel_list {
    named_channel items[4 * EXR_MAX_LAYERS];
    size_t count;
} channel_list;

static int name_order(const void *a, const void *b) {
    return strcmp(((const named_channel *)a)->name, ((const named_channel *)b)->name);
}

static void list_channels(const exr_layer *layers, size_t count, channel_list *list) {
    for (const exr_layer *layer = layers; layer < layers + count; layer++) {
        for (int channel = 0; channel < layer->image->channels; channel++) {
            named_channel *added = &list->items[list->count++];
            *added = (named_channel){.image = layer->image, .channel = channel};
            if (layer->name) {
                snprintf(added->name, sizeof added->name, "%s.%c", layer->name, layer->letters[channel]);
            } else {
                snprintf(added->name, sizeof added->name, "%s",
                         exr_channel_name(channel, layer->image->channels));
            }
        }
    }
    qsort(list->items, list->count, sizeof *list->items, name_order);
}

// The library skips its table of offsets and fills it in last.
static int64_t write_at(exr_const_context_t context, void *user, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    byte_array *file = user;
    tsr_error unused;
    if (!ARRAY_RESERVE(*file, offset + size, &unused)) {
        return -1;
    }
    memcpy(file->items + offset, bytes, size);
    file->count = offset + size > file->count ? offset + size : file->count;
    return (int64_t)size;
}

static exr_result_t write_header(exr_context_t context, const channel_list *list) {
    const tsr_image *image = list->items[0].image;
    int part = 0;
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_initialize_required_attr_simple(context, part, image->width, image->height,
                                                     EXR_COMPRESSION_ZIP);
    }
    for (size_t i = 0; i < list->count && result == EXR_ERR_SUCCESS; i++) {
        result = exr_add_channel(context, part, list->items[i].name, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    return result == EXR_ERR_SUCCESS ? exr_write_header(context) : result;
}

static void fill_plane(const tsr_image *image, int channel, int top, size_t count, float *plane) {
    const bool premultiplied = image_has_alpha(image) && channel < image->channels - 1;
    const float *pixel = image_row(image, top);
    for (size_t i = 0; i < count; i++, pixel += image->channels) {
        plane[i] = premultiplied ? pixel[channel] * pixel[image->channels - 1] : pixel[channel];
    }
}

typedef exr_result_t encoding_step(exr_encode_pipeline_t *encoder);

// Readers take a chunk of its raw size to be raw, but OpenEXRCore 3.1 keeps one that deflates to exactly
// that.
static exr_result_t compress_chunk(exr_encode_pipeline_t *encoder) {
    encoding_step *const *compress = encoder->encoding_user_data;
    const exr_result_t result = (*compress)(encoder);
    if (result == EXR_ERR_SUCCESS && encoder->compressed_bytes == encoder->packed_bytes) {
        memcpy(encoder->compressed_buffer, encoder->packed_buffer, encoder->compressed_bytes);
    }
    return result;
}

static exr_result_t write_chunk(exr_context_t context, const channel_list *list, int top, float *planes) {
    exr_chunk_info_t chunk = {0};
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_write_scanline_chunk_info(context, 0, top, &chunk);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_encoding_initialize(context, 0, &chunk, &encoder);
    }
    if (result != EXR_ERR_SUCCESS) {
        return result;
    }
    const size_t count = (size_t)chunk.width * (size_t)chunk.height;
    for (size_t i = 0; i < list->count; i++) {
        fill_plane(list->items[i].image, list->items[i].channel, top, count, planes + i * count);
        exr_use_plane(&encoder.channels[i], planes + i * count);
    }
    result = exr_encoding_choose_default_routines(context, 0, &encoder);
    encoding_step *compress = encoder.compress_fn;
    encoder.encoding_user_data = (void *)&compress;
    encoder.compress_fn = compress_chunk;
    if (result == EXR_ERR_SUCCESS) {
        result = exr_encoding_run(context, 0, &encoder);
    }
    exr_encoding_destroy(context, &encoder);
    return result;
}

bool exr_encode(pool *workers, const tsr_image *image, byte_array *file, tsr_error *error) {
    (void)workers;
    return exr_encode_layers(&(exr_layer){.image = image}, 1, file, error);
}

bool exr_encode_layers(const exr_layer *layers, size_t count, byte_array *file, tsr_error *error) {
    const tsr_image *image = layers[0].image;
    channel_list list = {0};
    list_channels(layers, count, &list);

    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = exr_stay_quiet;
    options.user_data = file;
    options.write_fn = write_at;
    options.zip_level = ZIP_LEVEL;

    exr_context_t context = NULL;
    float *planes = malloc((size_t)image->width * list.count * sizeof(float) * ROWS_PER_CHUNK);
    exr_result_t result = planes ? exr_start_write(&context, "image", EXR_WRITE_FILE_DIRECTLY, &options)
                                 : EXR_ERR_OUT_OF_MEMORY;
    if (result == EXR_ERR_SUCCESS) {
        result = write_header(context, &list);
    }
    for (int top = 0; top < image->height && result == EXR_ERR_SUCCESS; top += ROWS_PER_CHUNK) {
        result = write_chunk(context, &list, top, planes);
    }
    exr_finish(&context);
    free(planes);
    return result == EXR_ERR_SUCCESS || FAIL(error, "cannot make the EXR image: %s",
                                             result == EXR_ERR_OUT_OF_MEMORY || result == EXR_ERR_WRITE_IO
                                                 ? "out of memory"
                                                 : exr_get_default_error_message(result));
}
