#include "render/srgb_table.h"
#include "support/rendering.h"

// The plane's right edge runs down the middle of column 4.
static const char SWATCH[] = LOOKING_DOWN(9) "lights: []\n"
                                             "objects: [{shape: plane, size: [2, 4], translate: [-1, 0, 0], "
                                             "material: {unlit: true, color: [0.5, 0.2, 0.1]}}]\n";

static vec3 bytes_at(fixture *test, const char *overrides, int x) {
    return frame_vec3(fixture_render_bytes(test, SWATCH, overrides), TSR_LAYER_COLOR, x, 4);
}

static double srgb_code(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

static void assert_shows(vec3 bytes, double red, double green, double blue) {
    assert_vec3_near(bytes, ((vec3){(float)srgb_code(red), (float)srgb_code(green), (float)srgb_code(blue)}),
                     0.501);
}

static void the_srgb_table_rounds_to_the_nearest_code(void **state) {
    (void)state;
    srgb_table table;
    srgb_table_fill(&table);
    for (int step = 0; step <= 100000; step++) {
        const float linear = (float)step * (float)step * 1e-10F;
        assert_near(srgb_table_encode(&table, linear), srgb_code(min_float(linear, 1)), 0.5001);
    }
    assert_int_equal(srgb_table_encode(&table, 0.5F), 188);
    assert_int_equal(srgb_table_encode(&table, 9), 255);
    assert_int_equal(srgb_table_encode(&table, -1), 0);
}

static void hex_colours_come_back_as_they_went_in(void **state) {
    assert_vec3_near(bytes_at(*state, "image.tonemap=none; objects.0.material.color=#01c880", 0),
                     ((vec3){1, 200, 128}), 0);
}

static void the_background_bypasses_exposure_and_the_tone_curve(void **state) {
    assert_vec3_near(bytes_at(*state, "image.exposure=3; image.tonemap=aces; image.samples=16", 8),
                     ((vec3){0x30, 0x34, 0x3c}), 0);
}

static void the_neutral_curve_follows_its_specification(void **state) {
    assert_shows(bytes_at(*state, "", 0), 0.46, 0.16, 0.06);

    // Two stops up, less the offset, is (1.96, 0.76, 0.36).
    const double peak = 1 - 0.24 * 0.24 / (1.96 + 0.24 - 0.76);
    const double kept = 1 / (0.15 * (1.96 - peak) + 1);
    assert_shows(bytes_at(*state, "image.exposure=2", 0), peak, peak * (1 - kept + kept * 0.76 / 1.96),
                 peak * (1 - kept + kept * 0.36 / 1.96));
}

// The fit takes 0.18 to 0.1056, and its matrices keep grey grey.
static void aces_maps_middle_grey_as_its_fit_does(void **state) {
    assert_shows(bytes_at(*state, "image.tonemap=aces; objects.0.material.color=[0.108, 0.108, 0.108]", 0),
                 0.1056, 0.1056, 0.1056);
}

static void samples_are_averaged_in_linear_light_after_the_curve(void **state) {
    assert_shows(bytes_at(*state,
                          "image.samples=4; image.tonemap=none; image.exposure=9; image.background=[0, 0, 0]",
                          4),
                 0.5, 0.5, 0.5);
}

static void a_transparent_background_gives_straight_alpha(void **state) {
    const tsr_frame *frame = fixture_render_bytes(
        *state, SWATCH, "image.samples=4; image.tonemap=none; image.background=transparent");
    assert_shows(frame_vec3(frame, TSR_LAYER_COLOR, 4, 4), 0.5, 0.2, 0.1);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 3, 4, 3), 255, 0);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 4, 4, 3), 128, 0);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 5, 4, 3), 0, 0);
}

static void layers_have_their_values_and_their_backgrounds(void **state) {
    const tsr_frame *frame = fixture_render(*state, SWATCH, "image.samples=4");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_NORMAL, 1, 1), ((vec3){0, 1, 0}), 1e-6);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_ALBEDO, 1, 1), ((vec3){0.5F, 0.2F, 0.1F}), 1e-6);
    assert_near(frame_value(frame, TSR_LAYER_DEPTH, 1, 1, 0), 9, 1e-6);
    assert_near(frame_value(frame, TSR_LAYER_ID, 4, 1, 0), 1, 0);
    for (tsr_layer layer = TSR_LAYER_AO; layer < TSR_LAYER_COUNT; layer++) {
        assert_near(frame_value(frame, layer, 8, 1, 0), layer == TSR_LAYER_AO, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_srgb_table_rounds_to_the_nearest_code),
        FIXTURE_TEST(hex_colours_come_back_as_they_went_in),
        FIXTURE_TEST(the_background_bypasses_exposure_and_the_tone_curve),
        FIXTURE_TEST(the_neutral_curve_follows_its_specification),
        FIXTURE_TEST(aces_maps_middle_grey_as_its_fit_does),
        FIXTURE_TEST(samples_are_averaged_in_linear_light_after_the_curve),
        FIXTURE_TEST(a_transparent_background_gives_straight_alpha),
        FIXTURE_TEST(layers_have_their_values_and_their_backgrounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
