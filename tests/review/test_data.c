// Masks, mean absolute errors, values that are not colours, and signed heat maps.
#include "support/testing.h"

#include "image/image.h"
#include "tessera/review.h"

#include <math.h>

static tsr_image floats(float *values) {
    return (tsr_image){4, 1, 1, TSR_FLOAT, .pixels = values};
}

static tsr_image bytes(uint8_t *values) {
    return (tsr_image){4, 1, 1, TSR_UINT8, .pixels = values};
}

static tsr_difference compare(fixture *test, tsr_image reference, tsr_image image, tsr_tolerance tolerance) {
    tsr_difference difference;
    assert_ok(tsr_compare(test->context, &reference, &image, &tolerance, &difference, &test->error),
              test->error);
    return difference;
}

static void the_mean_absolute_error_does_not_cancel_and_can_decide(void **state) {
    const tsr_image a = bytes((uint8_t[]){100, 100, 100, 100});
    const tsr_image b = bytes((uint8_t[]){110, 90, 100, 104});
    tsr_tolerance tolerance = tsr_default_tolerance();
    tolerance.max_mae = 6.1 / 255;
    const tsr_difference difference = compare(*state, a, b, tolerance);
    assert_near(difference.mae, 6.0 / 255, 1e-12);
    assert_true(difference.passed);
    tolerance.max_mae = 5.9 / 255;
    assert_false(compare(*state, a, b, tolerance).passed);
}

static void means_and_shares_are_taken_over_the_mask(void **state) {
    const tsr_image mask = bytes((uint8_t[]){255, 0, 1, 0});
    const tsr_image a = bytes((uint8_t[]){100, 100, 100, 100});
    const tsr_image b = bytes((uint8_t[]){110, 0, 100, 255});
    tsr_tolerance tolerance = tsr_default_tolerance();
    tolerance.mask = &mask;
    tolerance.max_pixels = 49;
    tolerance.max_pixels_is_percentage = true;
    const tsr_difference difference = compare(*state, a, b, tolerance);
    assert_true(difference.compared_pixels == 2 && difference.changed_pixels == 1 && !difference.passed);
    assert_near(difference.max_delta, 10, 0);
    assert_near(difference.mae, 5.0 / 255, 1e-12);
    assert_near(difference.rmse, sqrt(50) / 255, 1e-12);
}

static void a_mask_that_is_empty_or_of_another_size_is_refused(void **state) {
    fixture *test = *state;
    tsr_image mask = bytes((uint8_t[]){0, 0, 0, 0});
    tsr_tolerance tolerance = tsr_default_tolerance();
    tolerance.mask = &mask;
    const tsr_image image = mask;
    tsr_difference difference;
    assert_false(tsr_compare(test->context, &image, &image, &tolerance, &difference, &test->error));
    assert_contains(test->error.message, "leaves no pixel");
    mask.width = 3;
    assert_false(tsr_compare(test->context, &image, &image, &tolerance, &difference, &test->error));
    assert_contains(test->error.message, "the mask is 3x1, but the images are 4x1");
}

static void data_is_compared_in_its_own_units(void **state) {
    tsr_tolerance tolerance = tsr_default_tolerance();
    tolerance.data = true;
    tolerance.max_delta = 0.25;
    tsr_difference difference =
        compare(*state, floats((float[]){20, 30, 40, -5}), floats((float[]){20.25F, 30, 42, -5}), tolerance);
    assert_true(difference.changed_pixels == 1 && isnan(difference.flip) && isnan(difference.psnr));
    assert_near(difference.max_delta, 2, 1e-12);
    assert_near(difference.mae, 2.25 / 4, 1e-12);

    const tsr_image before = {2, 1, 1, TSR_UINT16, .pixels = (uint16_t[]){1000, 2000}};
    const tsr_image after = {2, 1, 1, TSR_UINT16, .pixels = (uint16_t[]){1003, 2000}};
    tolerance.max_delta = 3;
    difference = compare(*state, before, after, tolerance);
    assert_true(difference.passed);
    assert_near(difference.mae, 1.5, 1e-12);
}

static void a_signed_map_is_red_above_and_blue_below_as_its_legend_is(void **state) {
    fixture *test = *state;
    const tsr_image a = bytes((uint8_t[]){100, 100, 100, 100});
    const tsr_image b = bytes((uint8_t[]){140, 60, 100, 99});
    tsr_image *map = tsr_signed_heat_map(test->context, &a, &b, NULL, 0, &test->error);
    assert_ok(map, test->error);
    const uint8_t *pixels = map->pixels;
    const uint8_t *legend = (const uint8_t *)image_row(map, 8) + 3 * 4;
    assert_true(pixels[0] > 2 * pixels[2] && pixels[5] > 2 * pixels[3]);
    assert_true(pixels[6] == pixels[8] && pixels[11] > pixels[9] + 20);
    assert_memory_equal(legend, pixels + 3, 3);
    assert_memory_equal(legend + 3 * (map->width - 9), pixels, 3);
    tsr_image_free(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_mean_absolute_error_does_not_cancel_and_can_decide),
        FIXTURE_TEST(means_and_shares_are_taken_over_the_mask),
        FIXTURE_TEST(a_mask_that_is_empty_or_of_another_size_is_refused),
        FIXTURE_TEST(data_is_compared_in_its_own_units),
        FIXTURE_TEST(a_signed_map_is_red_above_and_blue_below_as_its_legend_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
