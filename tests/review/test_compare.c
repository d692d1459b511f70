#include "support/testing.h"

#include "image/image.h"
#include "image/srgb.h"
#include "tessera/review.h"

#include <string.h>

enum { WIDTH = 150, HEIGHT = 90 };

static tsr_image blank(fixture *test, int width, int height, int channels, tsr_channel_type type) {
    void *pixels = arena_allocate(&test->memory, (size_t)width * height * channels, image_channel_size(type),
                                  &test->error);
    assert_ok(pixels, test->error);
    return (tsr_image){width, height, channels, type, .pixels = pixels};
}

static uint8_t *at(const tsr_image *image, int x, int y) {
    return (uint8_t *)image_row(image, y) + x * image->channels;
}

// Ramps, squares and fine noise, over several tiles.
static tsr_image pattern(fixture *test) {
    const tsr_image image = blank(test, WIDTH, HEIGHT, 3, TSR_UINT8);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            memcpy(at(&image, x, y),
                   (uint8_t[]){(x * 3 + y) % 256, (x / 8 + y / 8) % 2 * 200 + 20, x * y % 251}, 3);
        }
    }
    return image;
}

static tsr_image patched_pattern(fixture *test) {
    const tsr_image image = pattern(test);
    for (int y = 40; y < 75; y++) {
        for (int x = 50; x < 100; x++) {
            uint8_t *rgb = at(&image, x, y);
            memcpy(rgb, (uint8_t[]){rgb[0] * 7 / 8, rgb[2], rgb[1]}, 3);
        }
    }
    return image;
}

static tsr_image as_linear_floats(fixture *test, tsr_image image) {
    const tsr_image floats = blank(test, image.width, image.height, 3, TSR_FLOAT);
    for (size_t index = 0; index < 3 * image_pixel_count(&image); index++) {
        ((float *)floats.pixels)[index] = linear_from_srgb(image_value(&image, index / 3, (int)(index % 3)));
    }
    return floats;
}

static tsr_difference compare(fixture *test, tsr_image reference, tsr_image image,
                              const tsr_tolerance *tolerance) {
    tsr_difference difference;
    assert_ok(tsr_compare(test->context, &reference, &image, tolerance, &difference, &test->error),
              test->error);
    return difference;
}

static void equal_images_pass_with_perfect_scores(void **state) {
    const tsr_difference found = compare(*state, pattern(*state), pattern(*state), NULL);
    assert_true(found.passed);
    assert_true(found.changed_pixels == 0 && found.rmse == 0 && found.flip == 0 && found.ssim == 1);
    assert_true(isinf(found.psnr) && found.psnr > 0);
}

// In this file PSNR and SSIM are scikit-image's, and FLIP is from the paper's formulas in NumPy, with full
// two-dimensional filters in double precision.
static void one_level_in_one_pixel_fails_and_is_located(void **state) {
    const tsr_image image = pattern(*state);
    at(&image, 64, 63)[1]++; // at a corner of four tiles
    const tsr_difference found = compare(*state, pattern(*state), image, NULL);
    assert_false(found.passed);
    assert_contains(found.summary,
                    "1 pixel changed (0.00741%) within 1x1 at (64, 63); largest difference 1/255");
    assert_near(found.psnr, 94.205354, 1e-5);
    assert_near(1 - found.ssim, 3.4196e-9, 1e-11);
    assert_near(found.flip, 1.9232e-5, 4e-7);
}

static void a_changed_patch_has_the_known_scores(void **state) {
    const tsr_difference found = compare(*state, pattern(*state), patched_pattern(*state), NULL);
    assert_memory_equal(&found.bounds, (&(tsr_rectangle){50, 40, 50, 35}), sizeof found.bounds);
    assert_near(found.psnr, 16.838992, 1e-5);
    assert_near(found.ssim, 0.9188557, 1e-6);
    assert_near(found.flip, 0.1217932, 1e-5);
}

static void an_image_8_percent_darker_has_the_known_flip(void **state) {
    const tsr_image image = pattern(*state);
    for (uint8_t *value = image.pixels; value < at(&image, 0, HEIGHT); value++) {
        *value = *value * 23 / 25;
    }
    assert_near(compare(*state, pattern(*state), image, NULL).flip, 0.3123847, 1e-5);
}

// 100 units of L* against 203.3 from green to blue: 0.95 + 0.05 * ((100 / 203.3)^0.7 - 0.4) / 0.6.
static void black_against_white_has_the_flip_of_its_colours_alone(void **state) {
    const tsr_image white = blank(*state, 1, 1, 1, TSR_UINT8);
    *at(&white, 0, 0) = 255;
    const tsr_difference found = compare(*state, blank(*state, 1, 1, 1, TSR_UINT8), white, NULL);
    assert_near(found.flip, 0.96738, 1e-5);
    assert_near(found.rmse, 1, 0);
}

static void floats_are_seen_as_linear_light(void **state) {
    const tsr_difference found = compare(*state, as_linear_floats(*state, pattern(*state)),
                                         as_linear_floats(*state, patched_pattern(*state)), NULL);
    assert_near(found.flip, 0.1217932, 1e-5);
    assert_near(found.ssim, 0.9188557, 1e-5);
}

static void scores_are_the_same_on_any_threads_and_instructions(void **state) {
    const tsr_difference first = compare(*state, pattern(*state), patched_pattern(*state), NULL);
    for (isa set = 0; set < ISA_COUNT; set++) {
        if (isa_is_supported(set)) {
            fixture_restart(*state, 1 + 3 * (int)set, set);
            const tsr_difference found = compare(*state, pattern(*state), patched_pattern(*state), NULL);
            assert_true(found.flip == first.flip && found.ssim == first.ssim && found.rmse == first.rmse);
        }
    }
}

static void layouts_compare_by_value(void **state) {
    const tsr_image grey = {2, 1, 1, TSR_UINT8, .pixels = (uint8_t[]){51, 255}};
    const tsr_image rgb = {2, 1, 3, TSR_UINT16,
                           .pixels = (uint16_t[]){13107, 13107, 13107, 65535, 65535, 65535}};
    const tsr_image rgba = {2, 1, 4, TSR_FLOAT, .pixels = (float[]){0.2F, 0.2F, 0.2F, 1, 1, 1, 1, 1}};
    const tsr_image grey_alpha = {2, 1, 2, TSR_UINT8, .pixels = (uint8_t[]){51, 255, 255, 255}};
    const tsr_image images[] = {grey, rgb, rgba, grey_alpha};
    for (size_t pair = 0; pair < COUNT_OF(images) * COUNT_OF(images); pair++) {
        assert_true(
            compare(*state, images[pair / COUNT_OF(images)], images[pair % COUNT_OF(images)], NULL).passed);
    }
}

static void alpha_counts_even_on_black(void **state) {
    const tsr_image opaque = {1, 1, 3, TSR_UINT8, .pixels = (uint8_t[]){0, 0, 0}};
    const tsr_image clear = {1, 1, 4, TSR_UINT8, .pixels = (uint8_t[]){0, 0, 0, 0}};
    const tsr_difference found = compare(*state, opaque, clear, NULL);
    assert_near(found.max_delta, 255, 0);
    assert_near(found.rmse, 0.5, 0);
    assert_near(found.flip, 0.96738, 1e-5);
}

static void the_last_bit_of_deep_images_counts(void **state) {
    const tsr_image shorts[] = {{1, 1, 1, TSR_UINT16, .pixels = (uint16_t[]){30000}},
                                {1, 1, 1, TSR_UINT16, .pixels = (uint16_t[]){30001}}};
    assert_false(compare(*state, shorts[0], shorts[1], NULL).passed);
    assert_near(compare(*state, shorts[0], shorts[1], NULL).rmse, 1.0 / 65535, 1e-15);
    const tsr_image floats[] = {{1, 1, 1, TSR_FLOAT, .pixels = (float[]){1024}},
                                {1, 1, 1, TSR_FLOAT, .pixels = (float[]){1024 + 0x1p-13F}}};
    assert_false(compare(*state, floats[0], floats[1], NULL).passed);
    assert_near(compare(*state, floats[0], floats[1], NULL).rmse, 0x1p-13, 1e-15);
}

static void nan_and_infinity_equal_only_themselves(void **state) {
    const tsr_image odd = {3, 1, 1, TSR_FLOAT, .pixels = (float[]){NAN, INFINITY, 0.0F}};
    const tsr_image alike = {3, 1, 1, TSR_FLOAT, .pixels = (float[]){-NAN, INFINITY, -0.0F}};
    const tsr_image plain = {3, 1, 1, TSR_FLOAT, .pixels = (float[]){0, 1, 0}};
    assert_true(compare(*state, odd, alike, NULL).passed);

    tsr_tolerance loose = tsr_default_tolerance();
    loose.max_flip = 1;
    const tsr_difference found = compare(*state, odd, plain, &loose);
    assert_false(found.passed);
    assert_int_equal(found.changed_pixels, 2);
    assert_contains(found.summary, "a NaN or an infinity at (0, 0)");
}

static void a_size_mismatch_says_both_sizes(void **state) {
    const tsr_difference found = compare(*state, pattern(*state), blank(*state, 90, 150, 3, TSR_UINT8), NULL);
    assert_false(found.passed || found.same_size);
    assert_contains(found.summary, "the reference is 150x90 and the image is 90x150");
}

static void each_tolerance_holds_up_to_its_limit(void **state) {
    const tsr_image reference = blank(*state, 10, 10, 1, TSR_UINT8);
    const tsr_image image = blank(*state, 10, 10, 1, TSR_UINT8);
    memcpy(image.pixels, (uint8_t[]){1, 2, 3}, 3);
    const struct {
        tsr_tolerance tolerance;
        bool passes;
    } trials[] = {
        {{3, -1, .max_flip = -1}, true},          {{2, -1, .max_flip = -1}, false},
        {{2, 1, .max_flip = -1}, true},           {{-1, 3, .max_flip = -1}, true},
        {{-1, 2, .max_flip = -1}, false},         {{-1, 3, true, .max_flip = -1}, true},
        {{-1, 2.9, true, .max_flip = -1}, false}, {{-1, -1, .max_flip = 0.1}, true},
        {{-1, -1, .max_flip = 1e-6}, false},      {{-1, 0, .max_flip = 0.1}, false},
        {{3, -1, .max_flip = 1e-6}, false},
    };
    for (size_t index = 0; index < COUNT_OF(trials); index++) {
        assert_int_equal(compare(*state, reference, image, &trials[index].tolerance).passed,
                         trials[index].passes);
    }
}

static void ignored_rectangles_hide_just_what_they_cover(void **state) {
    tsr_rectangle ignored[] = {{-5, -5, 80, 1000}, {75, 40, INT32_MAX, 35}};
    tsr_tolerance tolerance = tsr_default_tolerance();
    tolerance.ignored = ignored;
    tolerance.ignored_count = 2;
    const tsr_image image = patched_pattern(*state);
    const tsr_difference hidden = compare(*state, pattern(*state), image, &tolerance);
    assert_true(hidden.passed && hidden.flip == 0);

    ignored[1].height = 34;
    const tsr_difference shown = compare(*state, pattern(*state), image, &tolerance);
    assert_memory_equal(&shown.bounds, (&(tsr_rectangle){75, 74, 25, 1}), sizeof shown.bounds);
}

static void the_heat_map_shows_the_smallest_change_brightly(void **state) {
    fixture *test = *state;
    const tsr_image reference = {3, 1, 1, TSR_UINT8, .pixels = (uint8_t[]){255, 255, 255}};
    const tsr_image image = {3, 1, 1, TSR_UINT8, .pixels = (uint8_t[]){255, 254, 0}};
    tsr_image *map = tsr_heat_map(test->context, &reference, &image, NULL, &test->error);
    assert_ok(map, test->error);
    assert_memory_equal(map->pixels, ((uint8_t[]){64, 64, 64, 128, 48, 224, 255, 255, 176}), 9);
    tsr_image_free(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(equal_images_pass_with_perfect_scores),
        FIXTURE_TEST(one_level_in_one_pixel_fails_and_is_located),
        FIXTURE_TEST(a_changed_patch_has_the_known_scores),
        FIXTURE_TEST(an_image_8_percent_darker_has_the_known_flip),
        FIXTURE_TEST(black_against_white_has_the_flip_of_its_colours_alone),
        FIXTURE_TEST(floats_are_seen_as_linear_light),
        FIXTURE_TEST(scores_are_the_same_on_any_threads_and_instructions),
        FIXTURE_TEST(layouts_compare_by_value),
        FIXTURE_TEST(alpha_counts_even_on_black),
        FIXTURE_TEST(the_last_bit_of_deep_images_counts),
        FIXTURE_TEST(nan_and_infinity_equal_only_themselves),
        FIXTURE_TEST(a_size_mismatch_says_both_sizes),
        FIXTURE_TEST(each_tolerance_holds_up_to_its_limit),
        FIXTURE_TEST(ignored_rectangles_hide_just_what_they_cover),
        FIXTURE_TEST(the_heat_map_shows_the_smallest_change_brightly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
