#include "support/rendering.h"

// Pixel (10, 10) is the origin.
static const char WHITE_FLOOR[] =
    LOOKING_DOWN(21) "ambient: {intensity: 0}\nlights: []\n"
                     "objects: [{shape: plane, size: [4, 4], material: {color: [1, 1, 1], roughness: 1}}]\n";

// Head on, a rough dielectric diffuses 96% and reflects 4% * D * V = 0.04 / (4 pi).
static const double HEAD_ON = 0.97 / PI;

static float middle(fixture *test, const char *overrides) {
    return frame_value(fixture_render(test, WHITE_FLOOR, overrides), TSR_LAYER_COLOR, 10, 10, 0);
}

static void a_directional_light_gives_its_intensity_over_pi(void **state) {
    assert_near(middle(*state, "lights=[{type: directional, direction: [0, -1, 0], intensity: 3}]"),
                3 * HEAD_ON, 1e-5);
    assert_near(middle(*state, "lights=[{type: directional, direction: [1.7320508, -1, 0], intensity: 3}]"),
                1.5 * HEAD_ON, 0.003);
    assert_near(middle(*state, "lights=[{type: directional, direction: [0, 1, 0], intensity: 3}]"), 0, 0);
}

static void a_point_light_falls_off_with_the_square_of_distance(void **state) {
    assert_near(middle(*state, "lights=[{type: point, position: [0, 2, 0], intensity: 5}]"), 5 * HEAD_ON / 4,
                1e-5);
    assert_near(middle(*state, "lights=[{type: point, position: [0, 4, 0], intensity: 5}]"), 5 * HEAD_ON / 16,
                1e-5);
}

static void a_range_fades_a_light_as_in_gltf(void **state) {
    assert_near(middle(*state, "lights=[{type: point, position: [0, 1, 0], range: 2}]"), HEAD_ON * 15 / 16,
                1e-5);
    assert_near(middle(*state, "lights=[{type: point, position: [0, 1, 0], range: 0.99}]"), 0, 0);
}

#define SPOT                                                                                                 \
    "lights=[{type: spot, position: [0, 1, 0], direction: [%g, -1, 0], inner_angle: 20, outer_angle: 60}]"

static void a_spot_fades_between_its_cones(void **state) {
    fixture *test = *state;
    const double share = (sqrt(0.5) - 0.5) / (cos(PI / 9) - 0.5);
    assert_near(middle(test, fixture_format(test, SPOT, 0.3)), HEAD_ON, 1e-5);
    assert_near(middle(test, fixture_format(test, SPOT, 1.0)), HEAD_ON * share * share, 1e-5);
    assert_near(middle(test, fixture_format(test, SPOT, 1.8)), 0, 0);
}

// At its peak GGX is 1 / (pi alpha^2) with alpha = roughness^2, and the visibility term is 1/4.
static void a_metals_highlight_has_the_height_of_ggx(void **state) {
    const char *lit = "lights=[{type: directional, direction: [0, -1, 0]}]; objects.0.material={color: [0.5, "
                      "0.5, 0.5], metallic: 1, roughness: 0.5}";
    assert_near(middle(*state, lit), 0.5 * 16 / PI / 4, 1e-5);
}

static void white_shows_the_ambient_light_and_emission_adds_to_it(void **state) {
    assert_near(middle(*state, "ambient.intensity=0.4"), 0.4, 1e-6);
    assert_near(middle(*state, "ambient.intensity=0.4; objects.0.material.metallic=1"), 0.4, 1e-3);
    assert_near(middle(*state, "ambient.intensity=0.4; objects.0.material.emissive=[2, 0, 0]"), 2.4, 1e-6);
    assert_near(middle(*state, "ambient.intensity=0.4; image.exposure=2"), 1.6, 1e-6);
}

// Each light reaches a few tiles only; a pixel must get exactly those within range of it.
static void tiles_drop_no_light_that_reaches_them(void **state) {
    enum { SIDE = 200 };
    const tsr_frame *frame = fixture_render(*state, WHITE_FLOOR,
                                            "image.width=200; image.height=200; "
                                            "lights=[{type: point, position: [-0.4, 0.1, -0.3], range: 0.3}, "
                                            "{type: point, position: [1.1, 0.1, 0.3], range: 0.3}]");
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const vec3 place = {((float)x + 0.5F) / 100 - 1, 0, ((float)y + 0.5F) / 100 - 1};
            const float distance = min_float(vec3_length(vec3_subtract(place, (vec3){-0.4F, 0.1F, -0.3F})),
                                             vec3_length(vec3_subtract(place, (vec3){1.1F, 0.1F, 0.3F})));
            assert_true(fabsf(distance - 0.3F) < 1e-5F ||
                        (frame_value(frame, TSR_LAYER_COLOR, x, y, 0) > 0) == (distance < 0.3F));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_directional_light_gives_its_intensity_over_pi),
        FIXTURE_TEST(a_point_light_falls_off_with_the_square_of_distance),
        FIXTURE_TEST(a_range_fades_a_light_as_in_gltf),
        FIXTURE_TEST(a_spot_fades_between_its_cones),
        FIXTURE_TEST(a_metals_highlight_has_the_height_of_ggx),
        FIXTURE_TEST(white_shows_the_ambient_light_and_emission_adds_to_it),
        FIXTURE_TEST(tiles_drop_no_light_that_reaches_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
