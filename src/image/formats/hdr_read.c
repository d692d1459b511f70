// Reads Radiance pictures (Ward, "Real Pixels", Graphics Gems II). stb_image never returns from a truncated
// one.
#include "image/formats/formats.h"

#include <math.h>
#include <stdio.h>

enum { LINE_CAPACITY = 128, EXPONENT_BIAS = 128 + 8 };

// Keeps the start of a long line.
static bool read_line(byte_span *rest, char line[LINE_CAPACITY], tsr_error *error) {
    const uint8_t *end = memchr(rest->bytes, '\n', rest->size);
    if (!end) {
        return FAIL(error, TRUNCATED_MESSAGE);
    }
    const size_t length = (size_t)(end - rest->bytes);
    snprintf(line, LINE_CAPACITY, "%.*s", length < LINE_CAPACITY ? (int)length : LINE_CAPACITY,
             (const char *)rest->bytes);
    line[strcspn(line, "\r")] = '\0';
    span_take(rest, length + 1);
    return true;
}

static bool read_header(byte_span *rest, long *width, long *height, tsr_error *error) {
    char line[LINE_CAPACITY];
    do {
        if (!read_line(rest, line, error)) {
            return false;
        }
        if (strstr(line, "FORMAT=32-bit_rle_xyze")) {
            return FAIL(error, "the HDR image holds XYZ colours; save it as RGB");
        }
    } while (line[0]);

    if (!read_line(rest, line, error)) {
        return false;
    }
    char *after_height = line;
    if (strncmp(line, "-Y ", 3) == 0) {
        *height = strtol(line + 3, &after_height, 10);
    }
    after_height += strspn(after_height, " ");
    if (after_height == line || strncmp(after_height, "+X ", 3) != 0) {
        return FAIL(error, "the HDR image's size is not given as '-Y HEIGHT +X WIDTH'");
    }
    *width = strtol(after_height + 3, NULL, 10);
    return image_check_size(*width, *height, error);
}

// Fills every fourth byte.
static bool read_runs(byte_span *rest, uint8_t *component, int width, tsr_error *error) {
    for (int x = 0; x < width;) {
        const uint8_t *code = span_take(rest, 1);
        const bool repeats = code && *code > 128;
        const uint8_t *values = code ? span_take(rest, repeats ? 1 : *code) : NULL;
        if (!values) {
            return FAIL(error, TRUNCATED_MESSAGE);
        }
        const int count = repeats ? *code - 128 : *code;
        if (count > width - x) {
            return FAIL(error, "the HDR image is damaged: a run passes the end of its row");
        }
        for (int i = 0; i < count; i++, x++) {
            component[4 * x] = values[repeats ? 0 : i];
        }
    }
    return true;
}

static bool read_row(byte_span *rest, uint8_t *row, int width, tsr_error *error) {
    const uint8_t run_marker[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (width >= 8 && rest->size >= sizeof run_marker &&
        memcmp(rest->bytes, run_marker, sizeof run_marker) == 0) {
        span_take(rest, sizeof run_marker);
        return read_runs(rest, row, width, error) && read_runs(rest, row + 1, width, error) &&
               read_runs(rest, row + 2, width, error) && read_runs(rest, row + 3, width, error);
    }
    const uint8_t *flat = span_take(rest, 4 * (size_t)width);
    if (!flat) {
        return FAIL(error, TRUNCATED_MESSAGE);
    }
    memcpy(row, flat, 4 * (size_t)width);
    return true;
}

bool hdr_decode(byte_span file, tsr_image **image, tsr_error *error) {
    long width = 0;
    long height = 0;
    if (!read_header(&file, &width, &height, error)) {
        return false;
    }
    // At its most compact, a row is runs of 127 in each of 4 components, at 2 bytes a run.
    if (file.size < (size_t)height * (size_t)(width / 127) * 4 * 2) {
        return FAIL(error, TRUNCATED_MESSAGE);
    }
    *image = tsr_image_create((int)width, (int)height, 3, TSR_FLOAT, error);
    if (!*image) {
        return false;
    }
    float scales[UINT8_MAX + 1] = {0};
    for (int exponent = 1; exponent <= UINT8_MAX; exponent++) {
        scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    }
    uint8_t row[4 * TSR_MAX_IMAGE_SIDE] = {0};
    for (int y = 0; y < height; y++) {
        if (!read_row(&file, row, (int)width, error)) {
            return false;
        }
        float *values = image_row(*image, y);
        for (const uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
            for (int channel = 0; channel < 3; channel++) {
                *values++ = (float)pixel[channel] * scales[pixel[3]];
            }
        }
    }
    return true;
}
