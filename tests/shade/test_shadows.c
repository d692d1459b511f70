#include "support/rendering.h"

enum { SIDE = 100 };

// A square of side 0.4 floats 1 above the floor, out of the picture's way at x = -1.5.
static const char AWNING[] = LOOKING_DOWN(100) "ambient: {intensity: 0}\n"
                                               "lights: [{type: directional, direction: [1.5, -1, 0]}]\n"
                                               "objects:\n- {shape: plane, size: [8, 8]}\n- {shape: plane, "
                                               "size: [0.4, 0.4], translate: [-1.5, 1, 0]}\n";

static const char *const METHODS[] = {"map", "traced"};

// The share of the light that gets to each pixel, which the same picture without shadows tells.
typedef struct shadowed {
    const tsr_frame *with, *without;
} shadowed;

static shadowed render_shadows(fixture *test, const char *yaml, const char *overrides, const char *method) {
    const char *gap = overrides[0] ? "; " : "";
    return (shadowed){
        fixture_render(test, yaml, fixture_format(test, "%s%slights.0.shadows=%s", overrides, gap, method)),
        fixture_render(test, yaml, fixture_format(test, "%s%slights.0.shadows=none", overrides, gap))};
}

static float light_share(shadowed pair, int x, int y) {
    const float full = frame_value(pair.without, TSR_LAYER_COLOR, x, y, 0);
    return full > 0 ? frame_value(pair.with, TSR_LAYER_COLOR, x, y, 0) / full : 1;
}

// Exactly the pixels within `half` of the middle are dark.
static void assert_square_shadow(shadowed pair, int half) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const bool inside = x >= 50 - half && x < 50 + half && y >= 50 - half && y < 50 + half;
            assert_near(light_share(pair, x, y), !inside, 0.01);
        }
    }
}

static void each_kind_of_light_casts_the_shadow_that_geometry_gives(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        assert_square_shadow(render_shadows(*state, AWNING, "", METHODS[i]), 10);
        // From twice the awning's height its shadow is twice its size.
        assert_square_shadow(
            render_shadows(*state, AWNING, "lights=[{type: point, position: [-3, 2, 0]}]", METHODS[i]), 20);
        assert_square_shadow(render_shadows(*state, AWNING,
                                            "lights=[{type: spot, position: [-3, 2, 0], target: [0, 0, 0]}]",
                                            METHODS[i]),
                             20);
    }
}

static void a_shadow_crosses_the_edges_of_a_point_lights_cube_unbroken(void **state) {
    assert_square_shadow(
        render_shadows(*state, AWNING,
                       "objects.1.translate=[-1.5, 1.5, -1.5]; lights=[{type: point, position: [-3, 3, -3]}]",
                       "map"),
        20);
}

static void objects_can_opt_out_of_casting_and_receiving(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        assert_square_shadow(render_shadows(*state, AWNING, "objects.1.cast_shadows=false", METHODS[i]), 0);
        assert_square_shadow(render_shadows(*state, AWNING, "objects.0.receive_shadows=false", METHODS[i]),
                             0);
    }
}

static void a_one_sided_face_casts_only_where_the_light_sees_its_front(void **state) {
    static const char *const TURNS[] = {"scale=1", "scale=[-1, 1, 1]", "scale=[1, -1, 1]",
                                        "rotate=[180, 0, 0]"};
    for (size_t i = 0; i < COUNT_OF(METHODS) * COUNT_OF(TURNS); i++) {
        const char *overrides =
            fixture_format(*state, "objects.1.material={double_sided: false}; objects.1.%s", TURNS[i / 2]);
        assert_square_shadow(render_shadows(*state, AWNING, overrides, METHODS[i % 2]), i / 2 < 2 ? 10 : 0);
    }
}

static vec3 paint_left_half(float u, float v) {
    (void)v;
    return vec3_splat(u < 0.5F ? 1 : 0);
}

static void light_passes_through_the_holes_of_an_alpha_mask(void **state) {
    fixture_write_texture(*state, "a.pfm", 64, paint_left_half);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        const shadowed pair = render_shadows(
            *state, AWNING, "objects.1.material={alpha: mask, opacity_map: a.pfm}", METHODS[i]);
        assert_near(light_share(pair, 45, 50), 0, 0);
        assert_near(light_share(pair, 55, 50), 1, 0);
    }
}

// A disc 10 degrees across, seen past an edge 1.8 away, spreads it over a radius of 0.158 along z. Half a
// radius in from the edge the disc shows 19.6% of itself.
static void a_lights_size_gives_a_penumbra_of_the_right_width(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        const shadowed pair = render_shadows(
            *state, AWNING, "lights.0.size=10; objects.1.size=[0.9, 1]; objects.1.translate=[-1.5, 1, -0.49]",
            METHODS[i]);
        const int rows[] = {41, 46, 50, 54, 59};
        const double expected[] = {0, 0.196, 0.5, 0.804, 1};
        for (size_t k = 0; k < COUNT_OF(rows); k++) {
            float sum = 0;
            for (int x = 46; x < 54; x++) {
                sum += light_share(pair, x, rows[k]);
            }
            assert_near(sum / 8, expected[k], 0.05);
        }
    }
}

#define PAVILION                                                                                             \
    "image: {width: 160, height: 120, samples: 1}\nao: {method: none}\nambient: {intensity: 0}\n"            \
    "camera: {position: [%g, %g, %g], target: [0, 0, 0]}\nlights: [%s]\nobjects:\n- scale: %g\n  "           \
    "children:\n"                                                                                            \
    "  - {shape: plane, size: [%g, %g]}\n  - {shape: sphere, radius: 0.4, translate: [0.3, 0.4, 0.3]}\n"     \
    "  - {shape: box, size: [0.1, 1.5, 0.1], translate: [-1, 0.75, -1], repeat: {count: [2, 1, 2], step: "   \
    "[2, 0, 2]}}\n"                                                                                          \
    "  - {shape: box, size: [0.1, 0.04, 2.4], translate: [-1, 1.5, 0], repeat: {count: 9, step: [0.25, 0, "  \
    "0]}}\n"

static double maps_against_rays(fixture *test, const char *light, double scale, double floor) {
    const char *yaml =
        fixture_format(test, PAVILION, 3 * scale, 2.5 * scale, 4 * scale, light, scale, floor, floor);
    const shadowed maps = render_shadows(test, yaml, "", "map");
    const shadowed rays = {fixture_render(test, yaml, "lights.0.shadows=traced"), maps.without};
    int both = 0;
    int either = 0;
    for (int i = 0; i < 160 * 120; i++) {
        const int count =
            (light_share(maps, i % 160, i / 160) < 0.5F) + (light_share(rays, i % 160, i / 160) < 0.5F);
        both += count == 2;
        either += count > 0;
    }
    assert_in_range(either, 500, 160 * 120 / 2);
    return (double)both / either;
}

static void maps_agree_with_rays_at_any_scale_and_on_any_floor(void **state) {
    const char *sun = "{type: directional, direction: [-1, -2, 0.6]}";
    assert_near(maps_against_rays(*state, sun, 1, 8), 1, 0.05);
    assert_near(maps_against_rays(*state, sun, 1, 800), 1, 0.05);
    assert_near(maps_against_rays(*state, sun, 1e-4, 8), 1, 0.05);
    assert_near(maps_against_rays(*state, sun, 1e4, 8), 1, 0.05);
    assert_near(maps_against_rays(*state, "{type: point, position: [0.2, 2.5, 0.1]}", 1, 800), 1, 0.05);
    assert_near(maps_against_rays(*state, "{type: spot, position: [2, 4, -1], target: [0, 0, 0]}", 1, 800), 1,
                0.05);
}

static void a_convex_object_does_not_shadow_itself(void **state) {
    const char *ball =
        LOOKING_DOWN(100) "ambient: {intensity: 0}\nlights: [{type: directional, direction: [2, -1, 0.3]}]\n"
                          "objects: [{shape: sphere, radius: 0.9, segments: 24}]\n";
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        const shadowed pair = render_shadows(*state, ball, "", METHODS[i]);
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
            assert_near(frame_value(pair.with, TSR_LAYER_COLOR, pixel % SIDE, pixel / SIDE, 0),
                        frame_value(pair.without, TSR_LAYER_COLOR, pixel % SIDE, pixel / SIDE, 0), 0.004);
        }
    }
}

static void a_small_atlas_lowers_the_resolution_and_says_so(void **state) {
    fixture *test = *state;
    fixture_render(test, AWNING, "");
    assert_string_equal(test->warnings, "");
    assert_near(light_share(render_shadows(test, AWNING, "image.shadow_atlas=64", "map"), 50, 50), 0, 0);
    assert_contains(test->warnings, "image.shadow_atlas of 64 is too small");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_of_light_casts_the_shadow_that_geometry_gives),
        FIXTURE_TEST(a_shadow_crosses_the_edges_of_a_point_lights_cube_unbroken),
        FIXTURE_TEST(objects_can_opt_out_of_casting_and_receiving),
        FIXTURE_TEST(a_one_sided_face_casts_only_where_the_light_sees_its_front),
        FIXTURE_TEST(light_passes_through_the_holes_of_an_alpha_mask),
        FIXTURE_TEST(a_lights_size_gives_a_penumbra_of_the_right_width),
        FIXTURE_TEST(maps_agree_with_rays_at_any_scale_and_on_any_floor),
        FIXTURE_TEST(a_convex_object_does_not_shadow_itself),
        FIXTURE_TEST(a_small_atlas_lowers_the_resolution_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
