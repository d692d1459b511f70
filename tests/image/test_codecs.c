// The files in samples/ were written by ImageMagick 6 or, for WebP, sharp, from one 9x5 picture whose pixel
// (x, y) is (30x, 60y, 255 - 10x - 20y).
#include "base/file.h"
#include "base/hash.h"
#include "image/formats/formats.h"
#include "support/testing.h"

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

static const struct {
    const char *name;
    double tolerance; // in 8-bit levels
} samples[] = {
    {"plain.png", 0},     {"deep.png", 0},        {"interlaced.png", 0}, {"palette.png", 0},
    {"baseline.jpg", 3},  {"progressive.jpg", 3}, {"plain.bmp", 0},      {"plain.tga", 0},
    {"runs.tga", 0},      {"runs.hdr", 2},        {"big-endian.pfm", 0}, {"little-endian.pfm", 0},
    {"lossless.webp", 0},
};

static file_contents read_sample(fixture *test, const char *name) {
    const char *path = arena_format(&test->memory, &test->error, "tests/image/samples/%s", name);
    file_contents file;
    assert_ok(path && file_read(&test->memory, path, &file, &test->error), test->error);
    return file;
}

static tsr_image *decode(fixture *test, const void *bytes, size_t size) {
    tsr_image *image = image_decode(bytes, size, &test->error);
    assert_ok(image, test->error);
    return image;
}

static tsr_image noise(fixture *test, int channels, tsr_channel_type type) {
    tsr_image image = {.width = 19, .height = 21, .channels = channels, .type = type};
    const size_t size = image_row_size(&image) * (size_t)image.height;
    image.pixels = ARENA_NEW(&test->memory, uint8_t, size, &test->error);
    assert_ok(image.pixels, test->error);
    for (size_t i = 0; type != TSR_FLOAT && i < size; i++) {
        ((uint8_t *)image.pixels)[i] = (uint8_t)hash_mix(i);
    }
    for (size_t i = 0; type == TSR_FLOAT && i < size / sizeof(float); i++) {
        const bool is_alpha = image_has_alpha(&image) && (int)i % channels == channels - 1;
        ((float *)image.pixels)[i] = is_alpha ? ldexpf(1, -(int)(i % 3)) : 9 * hash_to_unit(hash_mix(i));
    }
    return image;
}

static void files_from_another_program_hold_its_picture(void **state) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const file_contents file = read_sample(*state, samples[i].name);
        tsr_image *image = decode(*state, file.bytes, file.size);
        assert_true(image->width == 9 && image->height == 5 && image->channels == 3);
        for (int pixel = 0; pixel < 9 * 5; pixel++) {
            const int x = pixel % 9;
            const int y = pixel / 9;
            const int expected[] = {30 * x, 60 * y, 255 - 10 * x - 20 * y};
            for (int channel = 0; channel < 3; channel++) {
                assert_near(255 * image_value(image, (size_t)pixel, channel), expected[channel],
                            samples[i].tolerance + 1e-3);
            }
        }
        tsr_image_free(image);
    }
}

// Only padding may be lost without an error.
static void check_truncations(fixture *test, const void *bytes, size_t size, size_t step) {
    tsr_image *whole = decode(test, bytes, size);
    for (size_t length = 1; length < size; length += step) {
        void *part = malloc(length); // of just this size, for AddressSanitizer
        assert_non_null(part);
        tsr_image *image = image_decode(part ? memcpy(part, bytes, length) : NULL, length, &test->error);
        assert_true(!image || tsr_image_hash(image) == tsr_image_hash(whole));
        tsr_image_free(image);
        free(part);
    }
    tsr_image_free(whole);
    assert_null(image_decode(bytes, size - 8, &test->error));
    assert_contains(test->error.message, "truncated");
}

static void a_truncated_file_never_gives_made_up_pixels(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const file_contents file = read_sample(test, samples[i].name);
        check_truncations(test, file.bytes, file.size, 1);
    }
    const tsr_image image = noise(test, 3, TSR_FLOAT);
    byte_array file = {0};
    assert_ok(image_encode(&image, ".exr", &file, &test->error), test->error);
    check_truncations(test, file.items, file.count, 13);
    ARRAY_FREE(file);
}

static void no_flipped_bit_changes_a_pngs_pixels_in_silence(void **state) {
    fixture *test = *state;
    const file_contents file = read_sample(test, "plain.png");
    tsr_image *whole = decode(test, file.bytes, file.size);
    char *damaged = arena_copy(&test->memory, file.bytes, file.size, 1, &test->error);
    assert_ok(damaged, test->error);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        damaged[bit / 8] ^= (char)(1 << bit % 8);
        tsr_image *image = image_decode(damaged, file.size, &test->error);
        assert_true(!image || tsr_image_hash(image) == tsr_image_hash(whole));
        tsr_image_free(image);
        damaged[bit / 8] = file.bytes[bit / 8];
    }
    tsr_image_free(whole);
}

// The five predictors of the PNG specification, section 9.
static int predict(int filter, int left, int up, int corner) {
    const int from_left = abs(up - corner);
    const int from_up = abs(left - corner);
    const int from_corner = abs(left + up - 2 * corner);
    const int paeth = from_left <= from_up && from_left <= from_corner ? left
                      : from_up <= from_corner                         ? up
                                                                       : corner;
    return (int[]){0, left, up, (left + up) / 2, paeth}[filter];
}

static int big_endian_byte(const tsr_image *image, int x, int y) {
    return x < 0 || y < 0 ? 0 : ((const uint8_t *)image_row(image, y))[x ^ (image->type == TSR_UINT16)];
}

static uint8_t *put_chunk(uint8_t *at, const char *name, const void *data, size_t size) {
    memcpy(at, &(uint32_t){htonl((uint32_t)size)}, 4);
    memcpy(at + 4, name, 4);
    memcpy(at + 8, data, size);
    memcpy(at + 8 + size, &(uint32_t){htonl((uint32_t)crc32(0, at + 4, (uInt)size + 4))}, 4);
    return at + 12 + size;
}

static tsr_image *decode_filtered(fixture *test, const tsr_image *image, int first_filter) {
    uint8_t rows[4096];
    size_t size = 0;
    const int step = image->channels * (int)image_channel_size(image->type);
    for (int y = 0; y < image->height; y++) {
        const int filter = rows[size++] = (uint8_t)((first_filter + y) % 5);
        for (int x = 0; x < image->width * step; x++) {
            rows[size++] =
                (uint8_t)(big_endian_byte(image, x, y) - predict(filter, big_endian_byte(image, x - step, y),
                                                                 big_endian_byte(image, x, y - 1),
                                                                 big_endian_byte(image, x - step, y - 1)));
        }
    }
    uint8_t packed[4096];
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress(packed, &packed_size, rows, size), Z_OK);
    const uint8_t header[13] = {[3] = (uint8_t)image->width,
                                [7] = (uint8_t)image->height,
                                [8] = image->type == TSR_UINT8 ? 8 : 16,
                                [9] = (uint8_t[]){0, 4, 2, 6}[image->channels - 1]};
    uint8_t file[4096] = "\x89PNG\r\n\x1a\n";
    uint8_t *end = put_chunk(file + 8, "IHDR", header, sizeof header);
    end = put_chunk(put_chunk(end, "IDAT", packed, 10), "IDAT", packed + 10, packed_size - 10);
    return decode(test, file, (size_t)(put_chunk(end, "IEND", "", 0) - file));
}

static void every_png_filter_is_undone_in_every_layout(void **state) {
    for (int layout = 0; layout < 8; layout++) {
        const tsr_image image = noise(*state, layout % 4 + 1, layout < 4 ? TSR_UINT8 : TSR_UINT16);
        for (int first_filter = 0; first_filter < 5; first_filter++) {
            tsr_image *read = decode_filtered(*state, &image, first_filter);
            assert_int_equal(tsr_image_hash(read), tsr_image_hash(&image));
            tsr_image_free(read);
        }
    }
}

// Each letter of a plan is a chunk of a PNG of one grey pixel.
static tsr_image *decode_plan(fixture *test, const char *plan) {
    uint8_t file[512] = "\x89PNG\r\n\x1a\n";
    uint8_t *end = file + 8;
    uint8_t packed[64];
    uLongf size = sizeof packed;
    assert_int_equal(compress(packed, &size, (const uint8_t[]){0, 77, 0, 0}, strchr(plan, '+') ? 4 : 2),
                     Z_OK);
    for (; *plan; plan++) {
        if (*plan == '!') {
            end[-1] ^= 1;
        }
        end = *plan == 'H'   ? put_chunk(end, "IHDR", (const uint8_t[13]){[3] = 1, [7] = 1, [8] = 8}, 13)
              : *plan == '1' ? put_chunk(end, "IDAT", packed, 3)
              : *plan == '2' ? put_chunk(end, "IDAT", packed + 3, size - 3)
              : *plan == 't' ? put_chunk(end, "tEXt", "a\0b", 3)
              : *plan == 'X' ? put_chunk(end, "XXXX", "", 0)
              : *plan == 'E' ? put_chunk(end, "IEND", "", 0)
                             : end;
    }
    return image_decode(file, (size_t)(end - file), &test->error);
}

// '!' spoils the checksum before it, and '+' adds a row too many.
static void a_png_is_as_strict_as_libpng(void **state) {
    static const char *const READ[] = {"H12E", "Ht!12E", "H12t!E", "H12+E", "H12Et"};
    static const char *const REFUSED[] = {"H!12E", "H12!E", "HX12E", "H1t2E", "HH12E", "12HE", "H1E", "H12"};
    for (size_t i = 0; i < COUNT_OF(READ); i++) {
        tsr_image *image = decode_plan(*state, READ[i]);
        assert_true(image && *(const uint8_t *)image->pixels == 77);
        tsr_image_free(image);
    }
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
        assert_null(decode_plan(*state, REFUSED[i]));
    }
}

static void check_round_trip(fixture *test, const char *name, tsr_image image, double tolerance) {
    assert_ok(tsr_image_write(&image, fixture_path(test, name), &test->error), test->error);
    tsr_image *read = tsr_image_read(fixture_path(test, name), &test->error);
    assert_ok(read, test->error);
    assert_true(read->width == image.width && read->height == image.height);
    assert_true(read->channels == image.channels && read->type == image.type);
    assert_int_equal(read->pixel_revision, image.pixel_revision);
    for (size_t pixel = 0; pixel < image_pixel_count(&image); pixel++) {
        for (int channel = 0; channel < image.channels; channel++) {
            assert_near(image_value(read, pixel, channel), image_value(&image, pixel, channel), tolerance);
        }
    }
    tsr_image_free(read);
}

static void what_is_written_comes_back(void **state) {
    for (int channels = 1; channels <= 4; channels++) {
        tsr_image bytes = noise(*state, channels, TSR_UINT8);
        bytes.pixel_revision = channels - 1;
        check_round_trip(*state, "bytes.PNG", bytes, 0);
        check_round_trip(*state, "words.png", noise(*state, channels, TSR_UINT16), 0);
        check_round_trip(*state, "floats.exr", noise(*state, channels, TSR_FLOAT), 0);
    }
    check_round_trip(*state, "grey.pfm", noise(*state, 1, TSR_FLOAT), 0);
    check_round_trip(*state, "color.pfm", noise(*state, 3, TSR_FLOAT), 0);
    check_round_trip(*state, "color.hdr", noise(*state, 3, TSR_FLOAT), 9.0 / 128);
    check_round_trip(*state, "color.jpg", noise(*state, 3, TSR_UINT8), 0.12);
}

// It has more bands than are compressed at once, and the last is short. libpng checks their joined checksum.
static void a_png_is_the_same_file_on_any_threads(void **state) {
    fixture *test = *state;
    tsr_image image = {.width = 11001, .height = 1031, .channels = 3, .type = TSR_UINT8};
    const size_t size = image_row_size(&image) * (size_t)image.height;
    uint8_t *pixels = image.pixels = ARENA_NEW(&test->memory, uint8_t, size, &test->error);
    assert_ok(pixels, test->error);
    for (size_t i = 0; i < size; i += 997) {
        pixels[i] = (uint8_t)hash_mix(i);
    }
    const char *path = fixture_path(test, "bands.png");
    file_contents shared;
    byte_array alone = {0};
    tsr_image *read = NULL;
    assert_ok(tsr_image_write_with(test->context, &image, path, &test->error) &&
                  file_read(&test->memory, path, &shared, &test->error) &&
                  image_encode(&image, path, &alone, &test->error) &&
                  libpng_decode((byte_span){alone.items, alone.count}, &read, &test->error),
              test->error);
    assert_int_equal(shared.size, alone.count);
    assert_memory_equal(shared.bytes, alone.items, alone.count);
    assert_int_equal(tsr_image_hash(read), tsr_image_hash(&image));
    tsr_image_free(read);
    ARRAY_FREE(alone);
}

static void a_format_refuses_what_it_cannot_hold(void **state) {
    fixture *test = *state;
    const struct {
        const char *name;
        tsr_image image;
        const char *message;
    } trials[] = {
        {"a.jpg", noise(test, 4, TSR_UINT8), "a.jpg: a .jpg file cannot hold transparency"},
        {"a.png", noise(test, 3, TSR_FLOAT), "cannot hold float pixels; use .exr"},
        {"a.hdr", {1, 1, 1, TSR_FLOAT, 0, &(float){-1}}, "cannot hold negative"},
        {"a.gif", noise(test, 3, TSR_UINT8), "unknown image format"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        assert_false(tsr_image_write(&trials[i].image, fixture_path(test, trials[i].name), &test->error));
        assert_contains(test->error.message, trials[i].message);
    }
}

static void other_files_are_named_for_what_they_are(void **state) {
    fixture *test = *state;
    const char *const trials[][2] = {
        {"", "a.png: the file is empty"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"GIF89a", "is a GIF image"},
        {"Some words.", "is not a PNG, JPEG"},
        {"PF\n16385 1\n-1\n", "outside the limit of 1 to 16384"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        assert_null(tsr_image_read(fixture_write(test, "a.png", trials[i][0]), &test->error));
        assert_contains(test->error.message, trials[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(files_from_another_program_hold_its_picture),
        FIXTURE_TEST(a_truncated_file_never_gives_made_up_pixels),
        FIXTURE_TEST(no_flipped_bit_changes_a_pngs_pixels_in_silence),
        FIXTURE_TEST(every_png_filter_is_undone_in_every_layout),
        FIXTURE_TEST(a_png_is_as_strict_as_libpng),
        FIXTURE_TEST(what_is_written_comes_back),
        FIXTURE_TEST(a_png_is_the_same_file_on_any_threads),
        FIXTURE_TEST(a_format_refuses_what_it_cannot_hold),
        FIXTURE_TEST(other_files_are_named_for_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
