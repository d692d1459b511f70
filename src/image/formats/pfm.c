// Portable float maps: a text header, then rows of floats from the bottom up. The scale's sign gives the byte
// order, and like other readers we ignore its size.
#include "image/formats/formats.h"

#include <arpa/inet.h>
#include <stdio.h>

enum { LONGEST_HEADER = 128 };

bool pfm_decode(byte_span file, tsr_image **image, tsr_error *error) {
    char header[LONGEST_HEADER + 1] = {0};
    memcpy(header, file.bytes, file.size < LONGEST_HEADER ? file.size : LONGEST_HEADER);
    char *cursor = header + 2;
    const long width = strtol(cursor, &cursor, 10);
    const long height = strtol(cursor, &cursor, 10);
    const char *scale = cursor + strspn(cursor, " \t\r\n");
    const char *end = scale + strspn(scale, "+-.0123456789eE");
    if (end == scale || !*end) {
        return FAIL(error, "the PFM header is truncated or damaged");
    }
    if (!image_check_size(width, height, error)) {
        return false;
    }
    // One white-space character ends the header, but some writers put blanks or a return before it.
    const char *newline = end + strspn(end, " \t\r");
    span_take(&file, (size_t)((*newline == '\n' ? newline : end) + 1 - header));

    const int channels = header[1] == 'F' ? 3 : 1;
    const size_t row_length = (size_t)width * (size_t)channels;
    if (file.size < row_length * sizeof(float) * (uint64_t)height) {
        return FAIL(error, TRUNCATED_MESSAGE);
    }
    *image = tsr_image_create((int)width, (int)height, channels, TSR_FLOAT, error);
    for (int y = (int)height - 1; *image && y >= 0; y--) {
        uint32_t *row = image_row(*image, y);
        memcpy(row, file.bytes, row_length * sizeof *row);
        span_take(&file, row_length * sizeof *row);
        for (size_t i = 0; *scale != '-' && i < row_length; i++) {
            row[i] = ntohl(row[i]);
        }
    }
    return *image != NULL;
}

bool pfm_encode(pool *workers, const tsr_image *image, byte_array *file, tsr_error *error) {
    (void)workers;
    const int colors = image_color_channels(image);
    char header[LONGEST_HEADER];
    const size_t header_size = (size_t)snprintf(header, sizeof header, "P%c\n%d %d\n-1.0\n",
                                                colors == 3 ? 'F' : 'f', image->width, image->height);
    const size_t size = header_size + image_pixel_count(image) * (size_t)colors * sizeof(float);
    if (!ARRAY_RESERVE(*file, size, error) || !bytes_append(file, header, header_size, error)) {
        return false;
    }
    for (int y = image->height - 1; y >= 0; y--) {
        const float *pixel = image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += image->channels) {
            for (int channel = 0; channel < colors; channel++, file->count += sizeof(float)) {
                memcpy(file->items + file->count, &pixel[channel], sizeof(float));
            }
        }
    }
    return true;
}
