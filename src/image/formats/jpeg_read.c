// Reads JPEG files with libjpeg-turbo. Its accurate integer transform gives the same bits with and without
// SIMD. It reads on past damage with only a warning, which here is an error.
#include "image/formats/formats.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

// Each scan of a progressive file is a pass over the whole image, and may take only a few bytes. No block can
// be coded in less than a bit, unless the coding is arithmetic.
enum { MOST_SCANS = 256, MOST_PIXELS_PER_BYTE = 8 * DCTSIZE2 * 16 };

typedef struct jpeg_reader {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    byte_span file;
    tsr_error *error;
} jpeg_reader;

static _Noreturn void give_up(j_common_ptr library) {
    jpeg_reader *reader = library->client_data;
    char cause[JMSG_LENGTH_MAX];
    library->err->format_message(library, cause);
    if (library->err->msg_code == JERR_OUT_OF_MEMORY) {
        error_set(reader->error, "out of memory");
    } else if (library->err->msg_code == JWRN_JPEG_EOF) {
        error_set(reader->error, TRUNCATED_MESSAGE);
    } else {
        error_set(reader->error, "the JPEG is damaged or of a rare kind (%s)", cause);
    }
    longjmp(reader->escape, 1);
}

// Bytes left over after a scan mean that it was misread, unless they are a camera's padding of zeros. The
// source stands before the marker that follows them.
static bool is_padding(const jpeg_reader *reader) {
    const uint8_t *end = reader->decoder.src->next_input_byte;
    size_t count = (size_t)reader->errors.msg_parm.i[0];
    for (; count > 0 && end > reader->file.bytes && end[-1] == 0; end--) {
        count--;
    }
    return count == 0 || reader->decoder.input_scan_number == 0;
}

static void judge_message(j_common_ptr library, int level) {
    const int code = library->err->msg_code;
    const bool is_harmless = level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                             code == JWRN_NOT_SEQUENTIAL ||
                             (code == JWRN_EXTRANEOUS_DATA && is_padding(library->client_data));
    if (!is_harmless) {
        give_up(library);
    }
}

static void count_scans(j_common_ptr library) {
    jpeg_reader *reader = library->client_data;
    if (reader->decoder.input_scan_number > MOST_SCANS) {
        error_set(reader->error, "the JPEG has more scans than the limit of %d", MOST_SCANS);
        longjmp(reader->escape, 1);
    }
}

// Adobe's programs, which write such files, store each ink inverted.
static void rgb_from_cmyk(const uint8_t *inks, uint8_t *colors, size_t count) {
    for (size_t i = 0; i < 3 * count; i++) {
        const uint8_t *pixel = inks + i / 3 * 4;
        colors[i] = (uint8_t)((pixel[i % 3] * pixel[3] + UINT8_MAX / 2) / UINT8_MAX);
    }
}

static bool read_image(jpeg_reader *reader, tsr_image **image) {
    struct jpeg_decompress_struct *decoder = &reader->decoder;
    jpeg_create_decompress(decoder);
    decoder->progress = &reader->progress;
    jpeg_mem_src(decoder, reader->file.bytes, reader->file.size);
    jpeg_read_header(decoder, TRUE);
    if (!image_check_size(decoder->image_width, decoder->image_height, reader->error)) {
        return false;
    }
    if (!decoder->arith_code &&
        (size_t)decoder->image_width * decoder->image_height / MOST_PIXELS_PER_BYTE > reader->file.size) {
        return FAIL(reader->error, TRUNCATED_MESSAGE);
    }
    const bool is_cmyk = decoder->out_color_space == JCS_CMYK;
    decoder->out_color_space = is_cmyk ? JCS_CMYK : decoder->num_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    decoder->dct_method = JDCT_ISLOW;
    decoder->do_block_smoothing = FALSE; // it differs between versions
    jpeg_start_decompress(decoder);
    *image = tsr_image_create((int)decoder->output_width, (int)decoder->output_height,
                              is_cmyk ? 3 : decoder->output_components, TSR_UINT8, reader->error);
    if (!*image) {
        return false;
    }
    JSAMPARRAY inks =
        is_cmyk ? decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE, 4 * decoder->output_width, 1)
                : NULL;
    while (decoder->output_scanline < decoder->output_height) {
        JSAMPROW row = image_row(*image, (int)decoder->output_scanline);
        jpeg_read_scanlines(decoder, inks ? inks : &row, 1);
        if (inks) {
            rgb_from_cmyk(inks[0], row, decoder->output_width);
        }
    }
    jpeg_finish_decompress(decoder);
    return true;
}

static bool try_reading(jpeg_reader *reader, tsr_image **image) {
    if (setjmp(reader->escape)) {
        return false;
    }
    return read_image(reader, image);
}

bool jpeg_decode(byte_span file, tsr_image **image, tsr_error *error) {
    jpeg_reader reader = {.progress.progress_monitor = count_scans, .file = file, .error = error};
    reader.decoder.client_data = &reader;
    reader.decoder.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = give_up;
    reader.errors.emit_message = judge_message;
    const bool done = try_reading(&reader, image);
    jpeg_destroy_decompress(&reader.decoder);
    return done;
}
