// Writes PNG files: through stb_image_write, or row by row where that cannot (16 bits) or would hold a second
// copy of a huge image.
#include "image/formats/formats.h"
#include "image/formats/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>

enum { LARGEST_COPIED_IMAGE = 128 << 20, STREAMED_CHUNK_SIZE = 1 << 15 }; // bytes

bool png_insert_chunk(byte_array *file, size_t place, const char *name, const void *data, size_t size,
                      tsr_error *error) {
    if (!ARRAY_RESERVE(*file, file->count + size + PNG_CHUNK_OVERHEAD, error)) {
        return false;
    }
    uint8_t *chunk = file->items + place;
    memmove(chunk + size + PNG_CHUNK_OVERHEAD, chunk, file->count - place);
    file->count += size + PNG_CHUNK_OVERHEAD;

    const uint32_t length = htonl((uint32_t)size);
    memcpy(chunk, &length, 4);
    memcpy(chunk + 4, name, 4);
    memcpy(chunk + 8, data, size);
    const uint32_t checksum = htonl(libdeflate_crc32(0, chunk + 4, size + 4));
    memcpy(chunk + 8 + size, &checksum, 4);
    return true;
}

static bool append_header(const tsr_image *image, byte_array *file, tsr_error *error) {
    const uint32_t sides[] = {htonl((uint32_t)image->width), htonl((uint32_t)image->height)};
    uint8_t header[PNG_HEADER_SIZE] = {
        [8] = (uint8_t)(8 * image_channel_size(image->type)), [9] = (uint8_t)png_color_type(image->channels)};
    memcpy(header, sides, sizeof sides);
    return bytes_append(file, "\x89PNG\r\n\x1a\n", PNG_SIGNATURE_SIZE, error) &&
           png_insert_chunk(file, file->count, "IHDR", header, sizeof header, error);
}

static void filter_row(const tsr_image *image, int y, uint8_t *filtered) {
    const size_t size = image_row_size(image);
    const size_t swap = image->type == TSR_UINT16; // the file has the high byte first
    const uint8_t *row = image_row(image, y);
    const uint8_t *above = y > 0 ? row - size : NULL;
    filtered[0] = PNG_FILTER_UP;
    for (size_t i = 0; i < size; i++) {
        filtered[1 + (i ^ swap)] = (uint8_t)(row[i] - (above ? above[i] : 0));
    }
}

static bool append_rows(const tsr_image *image, z_stream *stream, uint8_t *filtered, byte_array *file,
                        tsr_error *error) {
    uint8_t packed[STREAMED_CHUNK_SIZE];
    for (int y = 0; y < image->height; y++) {
        filter_row(image, y, filtered);
        stream->next_in = filtered;
        stream->avail_in = (uInt)image_row_size(image) + 1;
        do {
            stream->next_out = packed;
            stream->avail_out = sizeof packed;
            deflate(stream, y + 1 < image->height ? Z_NO_FLUSH : Z_FINISH);
            const size_t size = sizeof packed - stream->avail_out;
            if (size > 0 && !png_insert_chunk(file, file->count, "IDAT", packed, size, error)) {
                return false;
            }
        } while (stream->avail_out == 0);
    }
    return true;
}

static bool encode_by_rows(const tsr_image *image, byte_array *file, tsr_error *error) {
    z_stream stream = {0};
    uint8_t *filtered = malloc(image_row_size(image) + 1);
    const bool ready = filtered && deflateInit(&stream, PNG_DEFLATE_LEVEL) == Z_OK;
    const bool done = (ready || FAIL(error, "out of memory")) && append_header(image, file, error) &&
                      append_rows(image, &stream, filtered, file, error) &&
                      png_insert_chunk(file, file->count, "IEND", "", 0, error);
    deflateEnd(&stream);
    free(filtered);
    return done;
}

static bool insert_revision(int revision, byte_array *file, tsr_error *error) {
    char text[64];
    const int size = snprintf(text, sizeof text, "%s%c%d", PNG_REVISION_KEYWORD, '\0', revision);
    return png_insert_chunk(file, PNG_AFTER_HEADER, "tEXt", text, (size_t)size, error);
}

bool png_encode(const tsr_image *image, byte_array *file, tsr_error *error) {
    const bool suits_stb =
        image->type == TSR_UINT8 && image_row_size(image) * (size_t)image->height <= LARGEST_COPIED_IMAGE;
    return (suits_stb ? stb_encode_png : encode_by_rows)(image, file, error) &&
           (image->pixel_revision <= 0 || insert_revision(image->pixel_revision, file, error));
}
