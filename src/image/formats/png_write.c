// Writes PNG files. Bands of rows are deflated apart, and each ends on a byte, so that together they are one
// stream (RFC 1950 and 1951), whichever threads made them.
#include "base/elementary.h"
#include "image/formats/formats.h"
#include "image/formats/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>

enum { BAND_BYTES = 128 << 10, BANDS_AT_ONCE = 256 };

typedef struct band {
    uint8_t *packed;
    size_t packed_size, size;
    uint32_t checksum; // Adler's, of the filtered rows
    bool is_first, is_last;
} band;

typedef struct band_job {
    const tsr_image *image;
    int first_row, rows_a_band;
    band bands[BANDS_AT_ONCE];
} band_job;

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

static void subtract_row(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *difference) {
    size_t i = 0;
    for (; i + sizeof(byte_run) <= size; i += sizeof(byte_run)) {
        byte_run run;
        byte_run run_above;
        memcpy(&run, row + i, sizeof run);
        memcpy(&run_above, above + i, sizeof run);
        run -= run_above;
        memcpy(difference + i, &run, sizeof run);
    }
    for (; i < size; i++) {
        difference[i] = (uint8_t)(row[i] - above[i]);
    }
}

static void filter_row(const tsr_image *image, int y, uint8_t *filtered) {
    const size_t size = image_row_size(image);
    *filtered++ = PNG_FILTER_UP;
    if (y > 0) {
        subtract_row(image_row(image, y), image_row(image, y - 1), size, filtered);
    } else {
        memcpy(filtered, image->pixels, size);
    }
    for (size_t i = 0; image->type == TSR_UINT16 && i < size; i += sizeof(uint16_t)) {
        uint16_t value;
        memcpy(&value, filtered + i, sizeof value);
        value = htons(value);
        memcpy(filtered + i, &value, sizeof value);
    }
}

// In 8 bits, differences from the row above are runs or noise, so looking for other matches gains nothing.
static bool deflate_band(const tsr_image *image, const uint8_t *filtered, band *made) {
    static const uint8_t zlib_header[] = {0x78, 0x01};
    const size_t spare = 32; // for the header, the mark that ends a band, and the checksum
    z_stream stream = {.next_in = filtered, .avail_in = (uInt)made->size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8,
                     image->type == TSR_UINT8 ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK) {
        return false;
    }
    const size_t start = made->is_first ? sizeof zlib_header : 0;
    const size_t room = deflateBound(&stream, made->size) + spare;
    made->packed = malloc(room);
    bool done = made->packed != NULL;
    if (done) {
        memcpy(made->packed, zlib_header, start);
        stream.next_out = made->packed + start;
        stream.avail_out = (uInt)(room - start - sizeof made->checksum);
        done = made->is_last ? deflate(&stream, Z_FINISH) == Z_STREAM_END
                             : deflate(&stream, Z_SYNC_FLUSH) == Z_OK;
        made->packed_size = start + stream.total_out;
    }
    deflateEnd(&stream);
    return done;
}

static bool pack_band(void *argument, size_t index, int worker, tsr_error *error) {
    (void)worker;
    band_job *job = argument;
    const tsr_image *image = job->image;
    const int first = job->first_row + (int)index * job->rows_a_band;
    const int rows = min_int(job->rows_a_band, image->height - first);
    const size_t stride = image_row_size(image) + 1;
    band *made = &job->bands[index];
    *made = (band){
        .size = (size_t)rows * stride, .is_first = first == 0, .is_last = first + rows == image->height};
    uint8_t *filtered = malloc(made->size);
    for (int y = 0; filtered && y < rows; y++) {
        filter_row(image, first + y, filtered + (size_t)y * stride);
    }
    const bool done = filtered && deflate_band(image, filtered, made);
    made->checksum = done ? libdeflate_adler32(1, filtered, made->size) : 0;
    free(filtered);
    return done || FAIL(error, "out of memory");
}

static bool append_band(band *made, uLong *checksum, byte_array *file, tsr_error *error) {
    *checksum = adler32_combine(*checksum, made->checksum, (z_off_t)made->size);
    if (made->is_last) {
        const uint32_t trailer = htonl((uint32_t)*checksum);
        memcpy(made->packed + made->packed_size, &trailer, sizeof trailer);
        made->packed_size += sizeof trailer;
    }
    return png_insert_chunk(file, file->count, "IDAT", made->packed, made->packed_size, error);
}

static bool append_rows(pool *workers, const tsr_image *image, byte_array *file, tsr_error *error) {
    const int rows_a_band = max_int((int)(BAND_BYTES / image_row_size(image)), 1);
    uLong checksum = 1;
    bool done = true;
    for (int y = 0; done && y < image->height; y += BANDS_AT_ONCE * rows_a_band) {
        band_job job = {.image = image, .first_row = y, .rows_a_band = rows_a_band};
        const int count = min_int((image->height - y + rows_a_band - 1) / rows_a_band, BANDS_AT_ONCE);
        done = pool_try(workers, (size_t)count, pack_band, &job, error);
        for (band *made = job.bands; made < job.bands + count; made++) {
            done = done && append_band(made, &checksum, file, error);
            free(made->packed);
        }
    }
    return done;
}

static bool append_revision(int revision, byte_array *file, tsr_error *error) {
    char text[64];
    const int size = snprintf(text, sizeof text, "%s%c%d", PNG_REVISION_KEYWORD, '\0', revision);
    return png_insert_chunk(file, file->count, "tEXt", text, (size_t)size, error);
}

bool png_encode(pool *workers, const tsr_image *image, byte_array *file, tsr_error *error) {
    return append_header(image, file, error) &&
           (image->pixel_revision <= 0 || append_revision(image->pixel_revision, file, error)) &&
           append_rows(workers, image, file, error) &&
           png_insert_chunk(file, file->count, "IEND", "", 0, error);
}
