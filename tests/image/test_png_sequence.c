#include "support/testing.h"

#include "base/file.h"
#include "image/formats/png.h"
#include "tessera/sequence.h"

#include <zlib.h>

typedef struct chunk {
    char name[5];
    const uint8_t *data;
    size_t size;
} chunk;

// Returns the names of the chunks, with a space after each.
static const char *write_and_split(fixture *test, tsr_apng *animation, chunk *chunks) {
    const char *path = fixture_path(test, "a.apng");
    file_contents file;
    assert_ok(tsr_apng_write(animation, path, &test->error) &&
                  file_read(&test->memory, path, &file, &test->error),
              test->error);
    const char *names = "";
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    for (const uint8_t *at = bytes + 8; at < bytes + file.size; at += chunks++->size + 12) {
        *chunks = (chunk){.data = at + 8, .size = png_number_at(at)};
        memcpy(chunks->name, at + 4, 4);
        assert_int_equal(crc32(0, at + 4, (uInt)chunks->size + 4), png_number_at(at + 8 + chunks->size));
        names = arena_format(&test->memory, &test->error, "%s%s ", names, chunks->name);
    }
    return names;
}

static void later_frames_hold_only_the_rectangle_that_changed(void **state) {
    fixture *test = *state;
    uint8_t pixels[4][5][2] = {0};
    const tsr_image frame = {5, 4, 2, TSR_UINT8, TSR_PIXEL_REVISION, pixels};
    tsr_apng *animation = tsr_apng_create(30000.0 / 1001, &test->error);
    chunk chunks[16] = {0};
    assert_ok(tsr_apng_add(animation, &frame, &test->error), test->error);
    assert_string_equal(write_and_split(test, animation, chunks), "IHDR acTL tEXt fcTL IDAT IEND ");

    pixels[1][3][0] = 7;
    pixels[2][1][1] = 9;
    assert_ok(tsr_apng_add(animation, &frame, &test->error), test->error);
    assert_ok(tsr_apng_add(animation, &frame, &test->error), test->error);
    assert_string_equal(write_and_split(test, animation, chunks),
                        "IHDR acTL tEXt fcTL IDAT fcTL fdAT fcTL fdAT IEND ");
    assert_memory_equal(chunks[1].data, "\0\0\0\3\0\0\0\0", 8);
    // Number 1: 3x2 pixels at (1, 1), for 1001/30000 s.
    assert_memory_equal(chunks[5].data, "\0\0\0\1\0\0\0\3\0\0\0\2\0\0\0\1\0\0\0\1\x03\xe9\x75\x30\0\0", 26);
    assert_memory_equal(chunks[7].data, "\0\0\0\3\0\0\0\1\0\0\0\1", 12);
    assert_memory_equal(chunks[8].data, "\0\0\0\4", 4);

    const uint8_t expected[2][7] = {{PNG_FILTER_UP, 0, 0, 0, 0, 7, 0},
                                    {PNG_FILTER_UP, 0, 9, 0, 0, 256 - 7, 0}};
    uint8_t rows[sizeof expected];
    assert_int_equal(uncompress(rows, &(uLongf){sizeof rows}, chunks[6].data + 4, chunks[6].size - 4), Z_OK);
    assert_memory_equal(rows, expected, sizeof rows);
    tsr_apng_free(animation);
}

static void frames_of_another_size_and_empty_animations_are_refused(void **state) {
    fixture *test = *state;
    uint8_t pixels[2] = {0};
    assert_null(tsr_apng_create(0, &test->error));
    tsr_apng *animation = tsr_apng_create(24, &test->error);
    assert_false(tsr_apng_write(animation, fixture_path(test, "a.apng"), &test->error));
    assert_true(tsr_apng_add(animation, &(tsr_image){2, 1, 1, .pixels = pixels}, &test->error));
    assert_false(tsr_apng_add(animation, &(tsr_image){1, 2, 1, .pixels = pixels}, &test->error));
    assert_contains(test->error.message, "same size");
    tsr_apng_free(animation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(later_frames_hold_only_the_rectangle_that_changed),
        FIXTURE_TEST(frames_of_another_size_and_empty_animations_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
