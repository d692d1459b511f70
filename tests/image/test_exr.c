// OpenEXR's C++ library, through its C binding, writes these files and reads the expected pixels.
#include "base/hash.h"
#include "image/codec.h"
#include "support/command.h"
#include "support/rendering.h"

#include <ImfCRgbaFile.h>
#include <string.h>

// Not a whole number of blocks or chunks.
enum { WIDTH = 42, HEIGHT = 38, LEFT = -4, TOP = 6 };

typedef struct picture {
    ImfRgba pixels[HEIGHT][WIDTH];
} picture;

// Slopes, noise, a flat patch and a bright saturated edge.
static void paint(picture *made) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const float grain = y < 16 ? 0 : 0.1F * hash_to_unit(hash_pair((uint64_t)x, (uint64_t)y));
            const float color[] = {x > 30 ? 20 : (float)x / 20 + grain, y < 16 ? 0.5F : (float)y / 40,
                                   0.25F + grain, y < 20 ? 1 : 0.5F + grain};
            ImfFloatToHalfArray(4, color, &made->pixels[y][x].r);
        }
    }
}

// The library takes the address that pixel (0, 0) would have.
static ImfRgba *origin_of(picture *held) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it lies outside the array
    return (ImfRgba *)((uintptr_t)held - (TOP * WIDTH + LEFT) * sizeof(ImfRgba));
}

static const char *write_exr(fixture *test, int compression, int channels, bool tiled, int display_shift) {
    const char *path = fixture_path(test, display_shift ? "shifted.exr" : "a.exr");
    picture source;
    paint(&source);
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, LEFT, TOP, LEFT + WIDTH - 1, TOP + HEIGHT - 1);
    ImfHeaderSetDisplayWindow(header, LEFT + display_shift, TOP - display_shift,
                              LEFT + display_shift + WIDTH - 1, TOP - display_shift + HEIGHT - 1);
    ImfHeaderSetCompression(header, compression);
    if (tiled) {
        ImfTiledOutputFile *file =
            ImfOpenTiledOutputFile(path, header, channels, 32, 24, IMF_ONE_LEVEL, IMF_ROUND_DOWN);
        assert_true(file && ImfTiledOutputSetFrameBuffer(file, origin_of(&source), 1, WIDTH) &&
                    ImfTiledOutputWriteTiles(file, 0, 1, 0, 1, 0, 0) && ImfCloseTiledOutputFile(file));
    } else {
        ImfOutputFile *file = ImfOpenOutputFile(path, header, channels);
        assert_true(file && ImfOutputSetFrameBuffer(file, origin_of(&source), 1, WIDTH) &&
                    ImfOutputWritePixels(file, HEIGHT) && ImfCloseOutputFile(file));
    }
    ImfDeleteHeader(header);
    return path;
}

static tsr_image *read_exr(fixture *test, const char *path) {
    tsr_image *image = tsr_image_read(path, &test->error);
    assert_ok(image, test->error);
    return image;
}

// The tolerance is a share of the pixel's brightest channel.
static void check_against_library(fixture *test, const char *path, float tolerance) {
    picture expected = {0};
    ImfInputFile *file = ImfOpenInputFile(path);
    assert_true(file && ImfInputSetFrameBuffer(file, origin_of(&expected), 1, WIDTH) &&
                ImfInputReadPixels(file, TOP, TOP + HEIGHT - 1) && ImfCloseInputFile(file));
    tsr_image *image = read_exr(test, path);
    assert_true(image->width == WIDTH && image->height == HEIGHT);
    for (size_t pixel = 0; pixel < image_pixel_count(image); pixel++) {
        float color[4];
        ImfHalfToFloatArray(4, &expected.pixels[pixel / WIDTH][pixel % WIDTH].r, color);
        const float alpha = image_has_alpha(image) ? image_value(image, pixel, image->channels - 1) : 1;
        assert_near(alpha, color[3], 0);
        for (int channel = 0; channel < image_color_channels(image); channel++) {
            assert_near(image_value(image, pixel, channel) * alpha, color[channel],
                        tolerance * vec3_largest((vec3){color[0], color[1], color[2]}));
        }
    }
    tsr_image_free(image);
}

// DWA may differ by one step of a half before its curve.
static void every_compression_and_layout_reads_as_in_openexr(void **state) {
    static const int LAYOUTS[] = {IMF_WRITE_RGB, IMF_WRITE_RGBA, IMF_WRITE_YA, IMF_WRITE_YC, IMF_WRITE_YCA};
    for (int compression = 0; compression <= IMF_DWAB_COMPRESSION; compression++) {
        for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++) {
            const bool has_chroma = LAYOUTS[i] & IMF_WRITE_C;
            const float tolerance = has_chroma || compression >= IMF_DWAA_COMPRESSION ? 0.006F : 1e-6F;
            for (int tiled = 0; tiled <= !has_chroma; tiled++) {
                check_against_library(*state, write_exr(*state, compression, LAYOUTS[i], tiled, 0),
                                      tolerance);
            }
        }
    }
}

static void the_image_is_the_display_window(void **state) {
    fixture *test = *state;
    tsr_image *whole = read_exr(test, write_exr(test, IMF_ZIP_COMPRESSION, IMF_WRITE_RGBA, false, 0));
    tsr_image *shifted = read_exr(test, write_exr(test, IMF_ZIP_COMPRESSION, IMF_WRITE_RGBA, false, 3));
    assert_true(shifted->width == WIDTH && shifted->height == HEIGHT);
    for (size_t i = 0; i < 4 * image_pixel_count(whole); i++) {
        const size_t pixel = i / 4;
        const bool has_data = pixel % WIDTH < WIDTH - 3 && pixel / WIDTH >= 3;
        assert_near(image_value(shifted, pixel, i % 4),
                    has_data ? image_value(whole, pixel - 3 * WIDTH + 3, i % 4) : 0, 0);
    }
    tsr_image_free(whole);
    tsr_image_free(shifted);
}

static void a_damaged_dwa_file_is_read_or_refused(void **state) {
    fixture *test = *state;
    write_exr(test, IMF_DWAA_COMPRESSION, IMF_WRITE_RGBA, false, 0);
    const file_contents file = fixture_contents(test, "a.exr");
    char *damaged = arena_copy(&test->memory, file.bytes, file.size, 1, &test->error);
    assert_ok(damaged, test->error);
    int refusals = 0;
    for (size_t at = 400; at < file.size; at += 17) {
        damaged[at] = (char)~damaged[at];
        tsr_image *image = image_decode(damaged, file.size, &test->error);
        refusals += !image && strstr(test->error.message, "DWA chunk");
        tsr_image_free(image);
        damaged[at] = file.bytes[at];
    }
    assert_true(refusals > 0);
}

// As noise gives way to zeros, the chunk shrinks a byte at a time past its raw size.
static void a_chunk_that_deflates_to_its_raw_size_is_written_raw(void **state) {
    fixture *test = *state;
    _Alignas(float) uint8_t bytes[128];
    for (size_t i = 0; i < 8 * sizeof bytes; i++) {
        for (size_t j = 0; j < sizeof bytes; j++) {
            bytes[j] = j < i / 8 ? 0 : (uint8_t)hash_pair(i, j);
        }
        const tsr_image image = {sizeof bytes / sizeof(float), 1, 1, TSR_FLOAT, .pixels = bytes};
        byte_array file = {0};
        assert_ok(image_encode(&image, ".exr", &file, &test->error), test->error);
        tsr_image *read = image_decode(file.items, file.count, &test->error);
        assert_ok(read, test->error);
        assert_memory_equal(read->pixels, bytes, sizeof bytes);
        tsr_image_free(read);
        ARRAY_FREE(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_compression_and_layout_reads_as_in_openexr),
        FIXTURE_TEST(the_image_is_the_display_window),
        FIXTURE_TEST(a_damaged_dwa_file_is_read_or_refused),
        FIXTURE_TEST(a_chunk_that_deflates_to_its_raw_size_is_written_raw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
