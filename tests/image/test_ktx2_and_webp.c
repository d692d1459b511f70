// The KTX2 files in samples/ are from Basis Universal 2.5's encoder, but for uastc-modes.ktx2, which has
// random blocks of every mode and partition. Their checksums are of the RGBA that its transcoder gives. The
// WebP files are from sharp 0.35, with its own libwebp, which also gave the checksum.
#include "base/file.h"
#include "image/codec.h"
#include "support/rendering.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

static const struct {
    const char *name;
    uint32_t crc;
} SAMPLES[] = {{"etc1s.ktx2", 0xf1b241aa},
               {"uastc-zstd.ktx2", 0x3f42b924},
               {"uastc-modes.ktx2", 0xd1c06874},
               {"lossy.webp", 0x3953648b}};

static file_contents read_sample(fixture *test, const char *name) {
    file_contents file;
    assert_ok(
        file_read(&test->memory, fixture_format(test, "tests/image/samples/%s", name), &file, &test->error),
        test->error);
    return file;
}

static void files_give_the_texels_of_their_makers_decoders(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        const file_contents file = read_sample(test, SAMPLES[i].name);
        tsr_image *image = image_decode(file.bytes, file.size, &test->error);
        assert_ok(image, test->error);
        assert_true(image->channels == 4 && image->type == TSR_UINT8);
        assert_int_equal(crc32(0, image->pixels, (uInt)(4 * image_pixel_count(image))), SAMPLES[i].crc);
        tsr_image_free(image);
    }
}

static void every_truncation_is_refused(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        const file_contents file = read_sample(test, SAMPLES[i].name);
        for (size_t size = 12; size + 2 < file.size; size += 7) {
            assert_null(image_decode(file.bytes, size, &test->error));
            assert_contains(test->error.message, "truncated");
        }
    }
}

static void damage_is_named(void **state) {
    fixture *test = *state;
    static const struct {
        const char *name;
        int place; // from the end if it is negative
        uint8_t value;
        const char *message;
    } DAMAGE[] = {
        {"uastc-modes.ktx2", -16, 0x45, "UASTC block at texel (60, 28) is damaged"},
        {"uastc-modes.ktx2", 20, 128, "has 2048 bytes, but 128x32 texels need 4096"},
        {"uastc-modes.ktx2", 22, 1, "outside the limit"},
        {"uastc-modes.ktx2", 36, 6, "is a cube map"},
        {"uastc-modes.ktx2", 12, 145, "Vulkan format 145"},
        {"uastc-modes.ktx2", 44, 2, "Zstandard data is damaged"},
        {"etc1s.ktx2", 25, 1, "ETC1S slice of colour is damaged"},
        {"etc1s.ktx2", 40, 1, "BasisLZ endpoints are damaged"},
        {"lossy.webp", 8, 'A', "not a WebP image"},
    };
    for (size_t i = 0; i < COUNT_OF(DAMAGE); i++) {
        const file_contents file = read_sample(test, DAMAGE[i].name);
        uint8_t *bytes = arena_copy(&test->memory, file.bytes, file.size, 1, &test->error);
        bytes[DAMAGE[i].place < 0 ? (int)file.size + DAMAGE[i].place : DAMAGE[i].place] = DAMAGE[i].value;
        assert_null(image_decode(bytes, file.size, &test->error));
        assert_contains(test->error.message, DAMAGE[i].message);
    }
}

// An image one texel wide and two high. `entry` is a key and its value, with a space between.
static tsr_image *decode_plain(fixture *test, uint32_t format, uint32_t scheme, const char *entry,
                               const void *texels, size_t size) {
    enum { DESCRIPTOR = 104, METADATA = 148, LEVEL = 200 };
    uint8_t file[LEVEL + 100] = "\xabKTX 20\xbb\r\n\x1a\n";
    uLongf stored = scheme == 0 ? size : sizeof file - LEVEL;
    if (scheme == 2) {
        stored = ZSTD_compress(file + LEVEL, stored, texels, size, 1);
    } else if (scheme == 3) {
        compress(file + LEVEL, &stored, texels, size);
    } else {
        memcpy(file + LEVEL, texels, size);
    }
    const uint32_t length = (uint32_t)strlen(entry) + 1;
    const uint32_t header[] = {format,
                               1,
                               1,
                               2,
                               0,
                               0,
                               1,
                               1,
                               scheme,
                               DESCRIPTOR,
                               METADATA - DESCRIPTOR,
                               METADATA,
                               4 + length,
                               0,
                               0,
                               0,
                               0,
                               LEVEL,
                               0,
                               (uint32_t)stored,
                               0,
                               (uint32_t)size,
                               0,
                               METADATA - DESCRIPTOR,
                               0,
                               2 | 40 << 16,
                               1};
    memcpy(file + 12, header, sizeof header);
    memcpy(file + METADATA, &length, sizeof length);
    memcpy(file + METADATA + 4, entry, length);
    file[METADATA + 4 + strcspn(entry, " ")] = 0;
    tsr_image *image = image_decode(file, LEVEL + stored, &test->error);
    assert_ok(image, test->error);
    return image;
}

static void check_plain(tsr_image *image, int channels, const void *pixels, size_t size) {
    assert_int_equal(image->channels, channels);
    assert_int_equal(2 * image_row_size(image), size);
    assert_memory_equal(image->pixels, pixels, size);
    tsr_image_free(image);
}

#define VALUES(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})

static void plain_formats_are_read_with_their_swizzle_and_orientation(void **state) {
    check_plain(decode_plain(*state, 50, 0, "a b", VALUES(uint8_t, 1, 2, 3, 4, 5, 6, 7, 8)), 4,
                VALUES(uint8_t, 3, 2, 1, 4, 7, 6, 5, 8));
    check_plain(decode_plain(*state, 9, 2, "KTXorientation ru", VALUES(uint8_t, 1, 2)), 1,
                VALUES(uint8_t, 2, 1));
    check_plain(decode_plain(*state, 77, 3, "a b", VALUES(uint16_t, 1, 2, 3, 4000)), 3,
                VALUES(uint16_t, 1, 2, 0, 3, 4000, 0));
    check_plain(decode_plain(*state, 16, 0, "KTXswizzle rrrg", VALUES(uint8_t, 1, 2, 3, 4)), 2,
                VALUES(uint8_t, 1, 2, 3, 4));
    check_plain(decode_plain(*state, 100, 0, "KTXswizzle 1r01", VALUES(float, 7, -2)), 3,
                VALUES(float, 1, 7, 0, 1, -2, 0));
    check_plain(decode_plain(*state, 90, 0, "a b", VALUES(uint16_t, 0x3c00, 0xc100, 0x7bff, 1, 0, 0x3800)), 3,
                VALUES(float, 1, -2.5F, 65504, 0x1p-24F, 0, 0.5F));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(files_give_the_texels_of_their_makers_decoders),
        FIXTURE_TEST(every_truncation_is_refused),
        FIXTURE_TEST(damage_is_named),
        FIXTURE_TEST(plain_formats_are_read_with_their_swizzle_and_orientation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
