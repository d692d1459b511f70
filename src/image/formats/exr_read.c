// Reads an OpenEXR file's first part, from scan lines or from its finest tiles. The image is its display
// window.
#include "base/arena.h"
#include "base/elementary.h"
#include "image/formats/exr_chroma.h"
#include "image/formats/exr_dwa.h"

enum { MOST_CHANNELS = 1024 };

typedef struct exr_reader {
    byte_span file;
    exr_context_t context;
    exr_attr_box2i_t window; // of the data
    const exr_attr_chlist_t *channels;
    tsr_image *image;
    int sources[4]; // the file's channel for each of the image's
    bool has_chroma, is_subsampled;
    byte_array unpacked;
    dwa_tables *dwa;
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

static bool has_sampling(const exr_reader *reader, int channel, int sampling) {
    const exr_attr_chlist_entry_t *entry = &reader->channels->entries[reader->sources[channel]];
    return entry->x_sampling == sampling && entry->y_sampling == sampling;
}

// Returns how many there are, or 0 unless the file has them all.
static int find_channels(exr_reader *reader, const char *const *names) {
    int count = 0;
    for (; names[count]; count++) {
        reader->sources[count] = find_channel(reader->channels, names[count]);
        if (reader->sources[count] < 0) {
            return 0;
        }
    }
    return count;
}

// Returns how many channels the image has, or 0.
static int choose_channels(exr_reader *reader) {
    static const char *const COLORS[][4] = {{"R", "G", "B"}, {"RY", "Y", "BY"}, {"Y"}};
    int count = 0;
    for (size_t i = 0; count == 0 && i < COUNT_OF(COLORS); i++) {
        count = find_channels(reader, COLORS[i]);
        reader->has_chroma = i == 1;
    }
    if (count == 0) {
        reader->sources[0] = 0;
        count = reader->channels->num_channels == 1; // depth or a mask, under any name
    } else {
        reader->sources[count] = find_channel(reader->channels, "A");
        count += reader->sources[count] >= 0;
    }
    reader->is_subsampled = reader->has_chroma && has_sampling(reader, 0, 2);
    for (int channel = 0; channel < count; channel++) {
        if (!has_sampling(reader, channel, reader->is_subsampled && channel % 2 == 0 ? 2 : 1)) {
            return 0;
        }
    }
    return count;
}

static tsr_image *create_for(exr_attr_box2i_t window, int channels, tsr_error *error) {
    const int64_t width = (int64_t)window.max.x - window.min.x + 1;
    const int64_t height = (int64_t)window.max.y - window.min.y + 1;
    return image_check_size(width, height, error)
               ? tsr_image_create((int)width, (int)height, channels, TSR_FLOAT, error)
               : NULL;
}

// The library has checked that the data window lies on every channel's samples.
static bool create_image(exr_reader *reader) {
    if (!check(reader, exr_get_data_window(reader->context, 0, &reader->window)) ||
        !check(reader, exr_get_channels(reader->context, 0, &reader->channels))) {
        return false;
    }
    if (reader->channels->num_channels > MOST_CHANNELS) {
        return FAIL(reader->error, "the EXR image has more channels than the limit of %d", MOST_CHANNELS);
    }
    const int channels = choose_channels(reader);
    if (channels == 0) {
        return FAIL(reader->error,
                    "the EXR image needs channels R, G and B, or Y, with only RY and BY subsampled, by 2");
    }
    reader->image = create_for(reader->window, channels, reader->error);
    return reader->image != NULL;
}

static void convert_row(const uint8_t *samples, exr_pixel_type_t type, size_t count, float *values,
                        size_t step) {
    if (type == EXR_PIXEL_FLOAT) {
        for (size_t i = 0; i < count; i++) {
            memcpy(&values[i * step], samples + i * sizeof(float), sizeof(float));
        }
    }
    for (size_t i = 0; type == EXR_PIXEL_HALF && i < count; i++) {
        uint16_t half;
        memcpy(&half, samples + i * sizeof half, sizeof half);
        values[i * step] = imath_half_to_float(half);
    }
    for (size_t i = 0; type == EXR_PIXEL_UINT && i < count; i++) {
        uint32_t whole;
        memcpy(&whole, samples + i * sizeof whole, sizeof whole);
        values[i * step] = (float)whole;
    }
}

static void copy_chunk(const exr_reader *reader, const exr_chunk *chunk, const uint8_t *samples) {
    const tsr_image *image = reader->image;
    for (int line = 0; line < chunk->height; line++) {
        float *pixels = (float *)image_row(image, chunk->top + line) + chunk->left * image->channels;
        for (int i = 0; i < reader->channels->num_channels; i++) {
            const exr_attr_chlist_entry_t *entry = &reader->channels->entries[i];
            const size_t size = exr_has_row(chunk, entry, line) ? exr_row_size(chunk, entry) : 0;
            for (int channel = 0; channel < image->channels; channel++) {
                if (reader->sources[channel] == i) {
                    convert_row(samples, entry->pixel_type, size / exr_sample_size(entry), pixels + channel,
                                (size_t)image->channels * (size_t)entry->x_sampling);
                }
            }
            samples += size;
        }
    }
}

// With no channel to fill, the library stops once it has decompressed.
static bool copy_through_library(exr_reader *reader, const exr_chunk *chunk, exr_chunk_info_t info) {
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool done = check(reader, exr_decoding_initialize(reader->context, 0, &info, &decoder));
    for (int i = 0; done && i < decoder.channel_count; i++) {
        decoder.channels[i].height = exr_row_count(chunk, &reader->channels->entries[i]);
    }
    done = done && check(reader, exr_decoding_choose_default_routines(reader->context, 0, &decoder)) &&
           check(reader, exr_decoding_run(reader->context, 0, &decoder));
    if (done) {
        copy_chunk(reader, chunk, decoder.unpacked_buffer);
    }
    exr_decoding_destroy(reader->context, &decoder);
    return done;
}

// A chunk that compression would not shrink is stored as it is, which OpenEXRCore 3.1 overlooks for B44. That
// version also miscounts subsampled rows.
static bool read_chunk(exr_reader *reader, exr_chunk_info_t info, int left, int top) {
    const exr_chunk chunk = {reader->channels, left, top, info.width, info.height};
    const byte_span rest = reader->file;
    if (info.width > reader->image->width - left || info.height > reader->image->height - top ||
        info.data_offset > rest.size || info.packed_size > rest.size - info.data_offset) {
        return check(reader, EXR_ERR_BAD_CHUNK_LEADER);
    }
    const byte_span packed = {rest.bytes + info.data_offset, (size_t)info.packed_size};
    info.unpacked_size = exr_chunk_size(&chunk);
    if (packed.size == info.unpacked_size) {
        copy_chunk(reader, &chunk, packed.bytes);
        return true;
    }
    if (info.compression == EXR_COMPRESSION_NONE || packed.size == 0 || info.unpacked_size > INT32_MAX) {
        return check(reader, EXR_ERR_CORRUPT_CHUNK);
    }
    if (info.compression != EXR_COMPRESSION_DWAA && info.compression != EXR_COMPRESSION_DWAB) {
        return copy_through_library(reader, &chunk, info);
    }
    if (!ARRAY_RESERVE(reader->unpacked, (size_t)info.unpacked_size, reader->error) ||
        !exr_dwa_unpack(&reader->dwa, &chunk, packed, reader->unpacked.items, reader->error)) {
        return false;
    }
    copy_chunk(reader, &chunk, reader->unpacked.items);
    return true;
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
                read_chunk(reader, chunk, left, top);
        }
    }
    return done;
}

static bool finish_colors(const exr_reader *reader) {
    const tsr_image *image = reader->image;
    exr_attr_chromaticities_t primaries;
    const bool has_primaries =
        exr_attr_get_chromaticities(reader->context, 0, "chromaticities", &primaries) == EXR_ERR_SUCCESS;
    if (reader->has_chroma && !exr_rgb_from_chroma(image, reader->is_subsampled,
                                                   has_primaries ? &primaries : NULL, reader->error)) {
        return false;
    }
    float *pixel = image->pixels;
    for (size_t i = 0; image_has_alpha(image) && i < image_pixel_count(image);
         i++, pixel += image->channels) {
        const float alpha = pixel[image->channels - 1];
        for (int channel = 0; alpha > 0 && channel < image->channels - 1; channel++) {
            pixel[channel] /= alpha;
        }
    }
    return true;
}

// Data outside the display window is cut off, and where there is none every channel is 0.
static bool fit_display_window(exr_reader *reader) {
    const exr_attr_box2i_t data = reader->window;
    exr_attr_box2i_t display;
    if (!check(reader, exr_get_display_window(reader->context, 0, &display))) {
        return false;
    }
    if (memcmp(&display, &data, sizeof data) == 0) {
        return true;
    }
    tsr_image *shown = create_for(display, reader->image->channels, reader->error);
    if (!shown) {
        return false;
    }
    const size_t size = image_pixel_size(shown);
    const int left = max_int(data.min.x, display.min.x);
    const int right = min_int(data.max.x, display.max.x);
    for (int64_t y = max_int(data.min.y, display.min.y);
         left <= right && y <= min_int(data.max.y, display.max.y); y++) {
        memcpy((char *)image_row(shown, (int)(y - display.min.y)) + (size_t)(left - display.min.x) * size,
               (char *)image_row(reader->image, (int)(y - data.min.y)) + (size_t)(left - data.min.x) * size,
               (size_t)(right - left + 1) * size);
    }
    tsr_image_free(reader->image);
    reader->image = shown;
    return true;
}

bool exr_decode(byte_span file, tsr_image **image, tsr_error *error) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = exr_stay_quiet;
    options.user_data = &file;
    options.read_fn = read_at;
    options.size_fn = measure;

    exr_reader reader = {file, .error = error};
    const bool done = check(&reader, exr_start_read(&reader.context, "image", &options)) &&
                      create_image(&reader) && read_chunks(&reader) && finish_colors(&reader) &&
                      fit_display_window(&reader);
    exr_finish(&reader.context);
    ARRAY_FREE(reader.unpacked);
    free(reader.dwa);
    *image = reader.image;
    return done;
}
