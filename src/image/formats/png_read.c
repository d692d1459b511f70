// Reads PNG files. A flawless one in a layout that renderers write is inflated by libdeflate, at several
// times libpng's speed. Any other is left to libpng, so that the same files are accepted.
#include "base/arena.h"
#include "base/platform/machine.h"
#include "image/formats/formats.h"
#include "image/formats/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>

// A byte of each of a pixel's channels.
typedef uint8_t pixel_bytes __attribute__((vector_size(8)));
typedef int16_t pixel_words __attribute__((vector_size(16)));

// Filtered rows are inflated this far into the buffer that their pixels will fill from its start, and as much
// again follows them, so that whole vectors can be loaded and stored.
enum { SLACK = sizeof(byte_run) };

typedef struct png_file {
    tsr_image layout; // with no channels, unless the layout is a plain one
    byte_array packed;
    bool data_has_ended;
} png_file;

static void read_header(const uint8_t *header, tsr_image *layout) {
    tsr_error unused;
    if (!image_check_size(png_number_at(header), png_number_at(header + 4), &unused)) {
        return;
    }
    layout->width = (int)png_number_at(header);
    layout->height = (int)png_number_at(header + 4);
    const int depth = header[8];
    const bool has_plain_rows = (depth == 8 || depth == 16) && !header[10] && !header[11] && !header[12];
    layout->type = depth == 16 ? TSR_UINT16 : TSR_UINT8;
    layout->channels = has_plain_rows ? 4 : 0;
    while (layout->channels > 0 && png_color_type(layout->channels) != header[9]) {
        layout->channels--;
    }
}

static void read_text(byte_span text, tsr_image *layout) {
    const uint8_t *keyword = span_take(&text, sizeof PNG_REVISION_KEYWORD);
    char digits[10] = {0};
    if (keyword && memcmp(keyword, PNG_REVISION_KEYWORD, sizeof PNG_REVISION_KEYWORD) == 0 &&
        text.size < sizeof digits) {
        memcpy(digits, text.bytes, text.size);
        layout->pixel_revision = (int)strtol(digits, NULL, 10);
    }
}

// An ancillary chunk, whose name begins in lower case, that does not bear on the pixels.
static bool can_be_skipped(const uint8_t *name) {
    bool is_name = true;
    for (int i = 0; i < 4; i++) {
        is_name &= (name[i] | 0x20) >= 'a' && (name[i] | 0x20) <= 'z';
    }
    return is_name && name[0] >= 'a' && memcmp(name, "tRNS", 4) != 0;
}

// Clears the layout's channels at anything unusual. Fails only when memory runs out.
static bool read_chunks(byte_span rest, png_file *png, tsr_error *error) {
    span_take(&rest, PNG_SIGNATURE_SIZE);
    for (bool is_first = true;; is_first = false) {
        const uint8_t *length = span_take(&rest, 4);
        const size_t size = length ? png_number_at(length) : 0;
        const uint8_t *name = length && size <= INT32_MAX ? span_take(&rest, size + 8) : NULL;
        if (!name) {
            png->layout.channels = 0;
            return true;
        }
        const uint8_t *data = name + 4;
        const bool is_sound = libdeflate_crc32(0, name, size + 4) == png_number_at(data + size);
        if (is_sound && is_first && memcmp(name, "IHDR", 4) == 0 && size == PNG_HEADER_SIZE) {
            read_header(data, &png->layout);
        } else if (is_sound && memcmp(name, "IDAT", 4) == 0 && !png->data_has_ended) {
            if (png->layout.channels > 0 && !bytes_append(&png->packed, data, size, error)) {
                return false;
            }
        } else if (is_sound && memcmp(name, "IEND", 4) == 0) {
            return true;
        } else {
            png->data_has_ended = png->packed.count > 0;
            png->layout.channels = is_sound && can_be_skipped(name) ? png->layout.channels : 0;
        }
        if (is_sound && memcmp(name, "tEXt", 4) == 0) {
            read_text((byte_span){data, size}, &png->layout);
        }
    }
}

static inline pixel_words load_pixel(const uint8_t *bytes) {
    pixel_bytes loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return __builtin_convertvector(loaded, pixel_words);
}

static inline pixel_words choose(pixel_words mask, pixel_words yes, pixel_words no) {
    return (mask & yes) | (~mask & no);
}

// Paeth's choice, by where `left` lies: each pixel waits for that, and for little else. Counted from the
// corner towards `up`, which is at d, it is `left` outside -2d to d, and `up` from -d/2 on.
static inline pixel_words predict_paeth(pixel_words left, pixel_words up, pixel_words corner) {
    const pixel_words falls = up < corner;
    const pixel_words step = up - corner;
    const pixel_words mirrored = corner - step - step;
    const pixel_words is_between =
        (left > choose(falls, up, mirrored)) & (left < choose(falls, mirrored, up));
    const pixel_words is_above = left > (corner + corner - step - 1 - falls) >> 1;
    return choose(is_between, choose(is_above ^ falls, up, corner), left);
}

// Lanes past the pixel's own bytes hold nonsense, which the next pixel overwrites.
static inline __attribute__((always_inline)) void undo_predictor(png_filter filter, const uint8_t *filtered,
                                                                 const uint8_t *above, uint8_t *row,
                                                                 size_t size, size_t pixel_size) {
    pixel_words left = {0};
    pixel_words corner = {0};
    for (size_t i = 0; i < size; i += pixel_size) {
        const pixel_words up = load_pixel(above + i);
        const pixel_words predicted = filter == PNG_FILTER_SUB       ? left
                                      : filter == PNG_FILTER_AVERAGE ? (left + up) >> 1
                                                                     : predict_paeth(left, up, corner);
        left = (load_pixel(filtered + i) + predicted) & UINT8_MAX;
        corner = up;
        const pixel_bytes stored = __builtin_convertvector(left, pixel_bytes);
        memcpy(row + i, &stored, sizeof stored);
    }
}

static void undo_up(const uint8_t *filtered, const uint8_t *above, uint8_t *row, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(byte_run)) {
        byte_run change;
        byte_run sum;
        memcpy(&change, filtered + i, sizeof change);
        memcpy(&sum, above + i, sizeof sum);
        sum += change;
        memcpy(row + i, &sum, sizeof sum);
    }
}

static bool undo_filters(const tsr_image *image) {
    static const uint8_t zeros[TSR_MAX_IMAGE_SIDE * sizeof(pixel_bytes) + SLACK];
    const size_t size = image_row_size(image);
    const size_t pixel_size = size / (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = image_row(image, y);
        const uint8_t *above = y > 0 ? row - size : zeros;
        const uint8_t *filtered = row + SLACK + y + 1;
        switch (filtered[-1]) {
        case PNG_FILTER_NONE:
            memmove(row, filtered, size);
            break;
        case PNG_FILTER_UP:
            undo_up(filtered, above, row, size);
            break;
        case PNG_FILTER_SUB:
            undo_predictor(PNG_FILTER_SUB, filtered, above, row, size, pixel_size);
            break;
        case PNG_FILTER_AVERAGE:
            undo_predictor(PNG_FILTER_AVERAGE, filtered, above, row, size, pixel_size);
            break;
        case PNG_FILTER_PAETH:
            undo_predictor(PNG_FILTER_PAETH, filtered, above, row, size, pixel_size);
            break;
        default:
            return false;
        }
    }
    return true;
}

// False for a file that is not flawless after all.
static bool decode_plain(const png_file *png, tsr_image **image, tsr_error *error) {
    tsr_image layout = png->layout;
    const size_t size = (image_row_size(&layout) + 1) * (size_t)layout.height;
    if (size / MOST_INFLATION > png->packed.count) {
        return false;
    }
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    layout.pixels = decompressor ? calloc(1, SLACK + size + SLACK) : NULL;
    if (layout.pixels) {
        prefer_huge_pages(layout.pixels, size);
    }
    *image = image_adopt(layout, error);
    const bool inflated =
        *image && png->packed.count > 0 &&
        libdeflate_zlib_decompress(decompressor, png->packed.items, png->packed.count,
                                   (uint8_t *)(*image)->pixels + SLACK, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    if (!inflated || !undo_filters(*image)) {
        tsr_image_free(*image);
        *image = NULL;
        return false;
    }
    if (layout.type == TSR_UINT16) {
        uint16_t *values = (*image)->pixels;
        for (size_t i = 0; i < image_pixel_count(&layout) * (size_t)layout.channels; i++) {
            values[i] = ntohs(values[i]);
        }
    }
    return true;
}

bool png_decode(byte_span file, tsr_image **image, tsr_error *error) {
    png_file png = {0};
    const bool done =
        read_chunks(file, &png, error) &&
        ((png.layout.channels > 0 && decode_plain(&png, image, error)) || libpng_decode(file, image, error));
    if (done) {
        (*image)->pixel_revision = png.layout.pixel_revision;
    }
    ARRAY_FREE(png.packed);
    return done;
}
