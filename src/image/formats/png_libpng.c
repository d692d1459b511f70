// Reads any PNG file with libpng, which decides what is damage and what can be read past.
#include "image/formats/formats.h"

#include <png.h>

typedef struct png_reader {
    png_structp library;
    png_infop info;
    byte_span rest;
    tsr_error *error;
} png_reader;

static _Noreturn void give_up(png_structp library, const char *cause) {
    const png_reader *reader = png_get_error_ptr(library);
    if (strstr(cause, "memory")) {
        error_set(reader->error, "out of memory");
    } else {
        error_set(reader->error, "the PNG is damaged (%s)", cause);
    }
    png_longjmp(library, 1);
}

static void ignore_warning(png_structp library, const char *cause) {
    (void)library, (void)cause;
}

static void read_bytes(png_structp library, png_bytep destination, size_t count) {
    png_reader *reader = png_get_io_ptr(library);
    const uint8_t *bytes = span_take(&reader->rest, count);
    if (!bytes) {
        error_set(reader->error, TRUNCATED_MESSAGE);
        png_longjmp(library, 1);
    }
    memcpy(destination, bytes, count);
}

static bool read_image(png_reader *reader, tsr_image **image) {
    png_structp library = reader->library;
    png_set_read_fn(library, reader, read_bytes);
    png_set_user_limits(library, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours are lower, and have a message
    png_set_keep_unknown_chunks(library, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // all that pixels do not need
    png_read_info(library, reader->info);
    const png_uint_32 width = png_get_image_width(library, reader->info);
    const png_uint_32 height = png_get_image_height(library, reader->info);
    if (!image_check_size(width, height, reader->error)) {
        return false;
    }
    if (png_get_rowbytes(library, reader->info) * height / MOST_INFLATION > reader->rest.size) {
        return FAIL(reader->error, TRUNCATED_MESSAGE);
    }
    png_set_expand(library);
    png_set_swap(library);
    const int passes = png_set_interlace_handling(library);
    png_read_update_info(library, reader->info);
    *image = tsr_image_create((int)width, (int)height, png_get_channels(library, reader->info),
                              png_get_bit_depth(library, reader->info) == 16 ? TSR_UINT16 : TSR_UINT8,
                              reader->error);
    if (!*image) {
        return false;
    }
    for (int row = 0; row < passes * (int)height; row++) {
        png_read_row(library, image_row(*image, row % (int)height), NULL);
    }
    png_read_end(library, NULL);
    return true;
}

static bool try_reading(png_reader *reader, tsr_image **image) {
    if (setjmp(png_jmpbuf(reader->library))) {
        return false;
    }
    return read_image(reader, image);
}

bool libpng_decode(byte_span file, tsr_image **image, tsr_error *error) {
    png_reader reader = {.rest = file, .error = error};
    reader.library = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, give_up, ignore_warning);
    reader.info = png_create_info_struct(reader.library);
    const bool done = reader.info ? try_reading(&reader, image) : FAIL(error, "out of memory");
    png_destroy_read_struct(&reader.library, &reader.info, NULL);
    return done;
}
