// Reads the data window of an OpenEXR file's first part, from scan lines or from its finest tiles.
#include "image/formats/exr.h"

typedef struct exr_reader {
    exr_context_t context;
    exr_attr_box2i_t window;
    tsr_image *image;
    int sources[4]; // the file's channel for each of the image's
    ARRAY(float) planes;
    tsr_error *error;
} exr_reader;

static bool check(const exr_reader *reader, exr_result_t result) {
    return result == EXR_ERR_SUCCESS || FAIL(reader->error, "the EXR image is truncated or damaged (%s)",
                                             exr_get_default_error_message(result));
}

static int64_t read_at(exr_const_context_t context, void *user, void *destination, uint64_t wanted,
                       uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const byte_span *file = user;
    if (offset >= file->size) {
        return -1;
    }
    const uint64_t count = wanted < file->size - offset ? wanted : file->size - offset;
    memcpy(destination, file->bytes + offset, count);
    return (int64_t)count;
}

static int64_t measure(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const byte_span *)user)->size;
}

static int find_channel(const exr_attr_chlist_t *list, const char *name) {
    for (int i = 0; i < list->num_channels; i++) {
        if (strcmp(list->entries[i].name.str, name) == 0) {
            return i;
        }
    }
    return -1;
}

// Returns how many channels the image has, or 0.
static int choose_channels(exr_reader *reader, const exr_attr_chlist_t *list) {
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1) {
            return 0;
        }
    }
    for (int channels = 4; channels > 0; channels--) {
        bool complete = true;
        for (int channel = 0; channel < channels; channel++) {
            reader->sources[channel] = find_channel(list, exr_channel_name(channel, channels));
            complete &= reader->sources[channel] >= 0;
        }
        if (complete) {
            return channels;
        }
    }
    reader->sources[0] = 0;
    return list->num_channels == 1; // depth or a mask, under any name
}

static bool create_image(exr_reader *reader) {
    const exr_attr_chlist_t *list = NULL;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    if (!check(reader, exr_get_data_window(reader->context, 0, &reader->window)) ||
        !check(reader, exr_get_channels(reader->context, 0, &list)) ||
        !check(reader, exr_get_compression(reader->context, 0, &compression))) {
        return false;
    }
    if (compression > EXR_COMPRESSION_B44A) {
        return FAIL(reader->error, "the EXR image has DWA or newer compression; save it with ZIP or PIZ");
    }
    const int channels = choose_channels(reader, list);
    if (channels == 0) {
        return FAIL(reader->error, "the EXR image needs channels R, G and B, or Y, and none subsampled");
    }
    const int64_t width = (int64_t)reader->window.max.x - reader->window.min.x + 1;
    const int64_t height = (int64_t)reader->window.max.y - reader->window.min.y + 1;
    if (image_check_size(width, height, reader->error)) {
        reader->image = tsr_image_create((int)width, (int)height, channels, TSR_FLOAT, reader->error);
    }
    return reader->image != NULL;
}

static void copy_planes(const exr_reader *reader, const exr_chunk_info_t *chunk, int left, int top) {
    const tsr_image *image = reader->image;
    const size_t count = (size_t)chunk->width * (size_t)chunk->height;
    const float *values = reader->planes.items;
    for (int y = 0; y < chunk->height; y++) {
        float *pixel = (float *)image_row(image, top + y) + left * image->channels;
        for (int x = 0; x < chunk->width; x++, values++, pixel += image->channels) {
            for (int channel = 0; channel < image->channels; channel++) {
                pixel[channel] = values[reader->sources[channel] * count];
            }
            const float alpha = image_has_alpha(image) ? pixel[image->channels - 1] : 0;
            for (int channel = 0; alpha > 0 && channel < image->channels - 1; channel++) {
                pixel[channel] /= alpha;
            }
        }
    }
}

static bool read_chunk(exr_reader *reader, const exr_chunk_info_t *chunk, int left, int top) {
    if (chunk->width > reader->image->width - left || chunk->height > reader->image->height - top) {
        return check(reader, EXR_ERR_BAD_CHUNK_LEADER);
    }
    const size_t count = (size_t)chunk->width * (size_t)chunk->height;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool done = check(reader, exr_decoding_initialize(reader->context, 0, chunk, &decoder)) &&
                ARRAY_RESERVE(reader->planes, count * (size_t)decoder.channel_count, reader->error);
    for (int i = 0; done && i < decoder.channel_count; i++) {
        exr_use_plane(&decoder.channels[i], reader->planes.items + i * count);
    }
    done = done && check(reader, exr_decoding_choose_default_routines(reader->context, 0, &decoder)) &&
           check(reader, exr_decoding_run(reader->context, 0, &decoder));
    if (done) {
        copy_planes(reader, chunk, left, top);
    }
    exr_decoding_destroy(reader->context, &decoder);
    return done;
}

static bool read_chunks(exr_reader *reader) {
    exr_context_t context = reader->context;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    if (!check(reader, exr_get_storage(context, 0, &storage))) {
        return false;
    }
    const bool tiled = storage == EXR_STORAGE_TILED;
    if (!tiled && storage != EXR_STORAGE_SCANLINE) {
        return FAIL(reader->error, "the EXR image holds deep pixels; save it flattened");
    }
    int32_t width = reader->image->width;
    int32_t height = 1;
    bool done = check(reader, tiled ? exr_get_tile_sizes(context, 0, 0, 0, &width, &height)
                                    : exr_get_scanlines_per_chunk(context, 0, &height));
    for (int top = 0; done && top < reader->image->height; top += height) {
        for (int left = 0; done && left < reader->image->width; left += width) {
            exr_chunk_info_t chunk = {0};
            done =
                check(reader,
                      tiled ? exr_read_tile_chunk_info(context, 0, left / width, top / height, 0, 0, &chunk)
                            : exr_read_scanline_chunk_info(context, 0, reader->window.min.y + top, &chunk)) &&
                read_chunk(reader, &chunk, left, top);
        }
    }
    return done;
}

bool exr_decode(byte_span file, tsr_image **image, tsr_error *error) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = exr_stay_quiet;
    options.user_data = &file;
    options.read_fn = read_at;
    options.size_fn = measure;

    exr_reader reader = {.error = error};
    const bool done = check(&reader, exr_start_read(&reader.context, "image", &options)) &&
                      create_image(&reader) && read_chunks(&reader);
    exr_finish(&reader.context);
    ARRAY_FREE(reader.planes);
    *image = reader.image;
    return done;
}
