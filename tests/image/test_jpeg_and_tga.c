#include "base/hash.h"
#include "image/codec.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

enum { SIDE = 37 };

typedef struct jpeg_file {
    unsigned char *bytes;
    unsigned long size;
} jpeg_file;

// Noise, or with CMYK one colour. Luma is sampled `across` by `down` times as finely as chroma.
static jpeg_file write_jpeg(J_COLOR_SPACE space, int across, int down, bool progressive) {
    jpeg_file file = {0};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &file.bytes, &file.size);
    encoder.image_width = encoder.image_height = SIDE;
    encoder.in_color_space = space;
    encoder.input_components = space == JCS_CMYK ? 4 : 3;
    jpeg_set_defaults(&encoder);
    encoder.comp_info[0].h_samp_factor = across;
    encoder.comp_info[0].v_samp_factor = down;
    if (progressive) {
        jpeg_simple_progression(&encoder);
    }
    jpeg_start_compress(&encoder, TRUE);
    for (uint64_t y = 0; y < SIDE; y++) {
        JSAMPLE row[4 * SIDE];
        for (size_t i = 0; i < sizeof row; i++) {
            row[i] = space == JCS_CMYK ? (JSAMPLE[]){255, 100, 0, 204}[i % 4] : (JSAMPLE)hash_pair(y, i);
        }
        jpeg_write_scanlines(&encoder, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return file;
}

static uint64_t hash_of(fixture *test, const void *bytes, size_t size) {
    tsr_image *image = image_decode(bytes, size, &test->error);
    assert_ok(image, test->error);
    const uint64_t hash = tsr_image_hash(image);
    tsr_image_free(image);
    return hash;
}

// libjpeg-turbo reads its switch once in a process or a thread, so this program runs itself with it set.
static uint64_t hash_of_every_layout(fixture *test) {
    uint64_t hash = 0;
    for (int i = 0; i < 8; i++) {
        const jpeg_file file = write_jpeg(JCS_RGB, 1 + i % 2, 1 + i / 2 % 2, i / 4);
        hash = hash_pair(hash, hash_of(test, file.bytes, file.size));
        free(file.bytes);
    }
    return hash;
}

static const char *own_path;

static void jpeg_pixels_are_the_same_with_and_without_simd(void **state) {
    fixture *test = *state;
    setenv("JSIMD_FORCENONE", "1", 1);
    setenv("OWN_PATH", own_path, 1);
    FILE *child = popen("\"$OWN_PATH\" hash", "r"); // NOLINT(cert-env33-c)
    unsetenv("JSIMD_FORCENONE");
    uint64_t plain = 0;
    assert_int_equal(fread(&plain, sizeof plain, 1, child), 1);
    assert_int_equal(pclose(child), 0);
    assert_int_equal(hash_of_every_layout(test), plain);
}

static void a_jpeg_that_lost_data_is_refused_though_it_keeps_its_end_marker(void **state) {
    fixture *test = *state;
    for (int progressive = 0; progressive < 2; progressive++) {
        const jpeg_file file = write_jpeg(JCS_RGB, 2, 2, progressive);
        memcpy(file.bytes + file.size - 42, file.bytes + file.size - 2, 2);
        assert_null(image_decode(file.bytes, file.size - 40, &test->error));
        assert_contains(test->error.message, "the JPEG is damaged");
        free(file.bytes);
    }
}

static void only_zeros_may_follow_a_jpegs_last_scan(void **state) {
    fixture *test = *state;
    const jpeg_file file = write_jpeg(JCS_RGB, 2, 2, false);
    uint8_t padded[4096] = {0};
    assert_true(file.size + 32 <= sizeof padded);
    memcpy(padded, file.bytes, file.size - 2);
    memcpy(padded + file.size + 30, file.bytes + file.size - 2, 2);
    assert_int_equal(hash_of(test, padded, sizeof padded), hash_of(test, file.bytes, file.size));
    padded[file.size + 20] = 1;
    assert_null(image_decode(padded, sizeof padded, &test->error));
    free(file.bytes);
}

static void a_cmyk_jpeg_becomes_rgb(void **state) {
    fixture *test = *state;
    const jpeg_file file = write_jpeg(JCS_CMYK, 1, 1, false);
    tsr_image *image = image_decode(file.bytes, file.size, &test->error);
    assert_ok(image, test->error);
    assert_memory_equal(image->pixels, ((uint8_t[]){204, 80, 0}), 3);
    tsr_image_free(image);
    free(file.bytes);
}

static void a_tga_may_run_from_the_right_and_have_no_alpha_in_32_bits(void **state) {
    static const struct {
        uint8_t descriptor, second_alpha, expected[8];
    } CASES[] = {
        {0x08, 0, {3, 2, 1, 0, 6, 5, 4, 0}},
        {0x00, 0, {3, 2, 1, 255, 6, 5, 4, 255}},
        {0x00, 9, {3, 2, 1, 0, 6, 5, 4, 9}},
        {0x38, 9, {6, 5, 4, 9, 3, 2, 1, 0}},
    };
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const uint8_t file[] = {[2] = 2, [12] = 2, [14] = 1, [16] = 32, CASES[i].descriptor,  1, 2, 3,
                                0,       4,        5,        6,         CASES[i].second_alpha};
        tsr_image *image = image_decode(file, sizeof file, &test->error);
        assert_ok(image, test->error);
        assert_memory_equal(image->pixels, CASES[i].expected, sizeof CASES[i].expected);
        tsr_image_free(image);
    }
}

int main(int count, char **arguments) {
    if (count > 1) {
        const uint64_t hash = hash_of_every_layout(&(fixture){0});
        return fwrite(&hash, sizeof hash, 1, stdout) != 1;
    }
    own_path = arguments[0];
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(jpeg_pixels_are_the_same_with_and_without_simd),
        FIXTURE_TEST(a_jpeg_that_lost_data_is_refused_though_it_keeps_its_end_marker),
        FIXTURE_TEST(only_zeros_may_follow_a_jpegs_last_scan),
        FIXTURE_TEST(a_cmyk_jpeg_becomes_rgb),
        FIXTURE_TEST(a_tga_may_run_from_the_right_and_have_no_alpha_in_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
