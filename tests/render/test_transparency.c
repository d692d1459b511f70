#include "support/rendering.h"

#define RED                                                                                                  \
    "{shape: plane, size: [4, 4], rotate: [0, 0, 20], material: {unlit: true, color: [1, 0, 0], alpha: "     \
    "blend, opacity: 0.5}}"
#define GREEN                                                                                                \
    "{shape: plane, size: [4, 4], rotate: [0, 0, -20], material: {unlit: true, color: [0, 1, 0], alpha: "    \
    "blend, opacity: 0.25}}"
#define BLUE "{shape: plane, size: [4, 4], translate: [0, -1, 0], material: {unlit: true, color: [0, 0, 1]}}"

// Red is on top on the right, and green on the left.
static void crossing_surfaces_blend_in_each_pixels_own_order(void **state) {
    const char *orders[] = {"objects=[" RED ", " GREEN ", " BLUE "]",
                            "objects=[" BLUE ", " GREEN ", " RED "]; image.samples=4"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const tsr_frame *frame =
            fixture_render(*state, LOOKING_DOWN(20) "lights: []\nobjects: []\n", orders[i]);
        assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 15, 5), ((vec3){0.5F, 0.125F, 0.375F}), 1e-6);
        assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 5, 5), ((vec3){0.375F, 0.25F, 0.375F}), 1e-6);
    }
}

static void an_opaque_surface_hides_a_blended_one_behind_it(void **state) {
    const tsr_frame *frame =
        fixture_render(*state, LOOKING_DOWN(20) "lights: []\nobjects: [" RED ", " BLUE "]\n",
                       "objects.1.translate=[0, 0, 0]");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 5, 5), ((vec3){0, 0, 1}), 0);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 15, 5), ((vec3){0.5F, 0, 0.5F}), 0);
    assert_near(frame_value(frame, TSR_LAYER_ID, 15, 5, 0), 1, 0);
}

static vec3 paint_ramp(float u, float v) {
    (void)v;
    return vec3_splat(u);
}

static void a_mask_cuts_where_opacity_is_under_the_cutoff(void **state) {
    fixture_write_texture(*state, "a.pfm", 20, paint_ramp);
    const tsr_frame *frame =
        fixture_render(*state,
                       LOOKING_DOWN(20) "lights: []\n"
                                        "objects: [{shape: plane, size: [2, 2], material: {alpha: mask, "
                                        "alpha_cutoff: 0.3, opacity_map: a.pfm}}, " BLUE "]\n",
                       "");
    for (int x = 0; x < 20; x++) {
        assert_near(frame_value(frame, TSR_LAYER_ID, x, 7, 0), x < 6 ? 2 : 1, 0);
    }
}

// The sun gives the ground 1 and the sky gives it 1, so a shadow takes half.
static void a_shadow_only_ground_is_as_opaque_as_its_shadow_is_dark(void **state) {
    const tsr_frame *frame = fixture_render(
        *state,
        LOOKING_DOWN(
            20) "ambient: {intensity: 1}\n"
                "lights: [{type: directional, direction: [1.7320508, -1, 0], intensity: 6.2831853}]\n"
                "objects:\n- {shape: plane, size: [8, 8], material: {shadow_only: true}}\n"
                "- {shape: plane, size: [0.6, 0.6], translate: [-1.7320508, 1, 0]}\n",
        "image.background=transparent");
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 10, 10, 3), 0.5, 1e-5);
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 10, 10), vec3_splat(0), 0);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 17, 10, 3), 0, 0);
}

static void points_and_lines_keep_their_width_in_pixels(void **state) {
    fixture_write(*state, "m.obj", "v -9 0 -4\nv 9 0 -4\nv 0 2 -4\nv -50 -50 -100\nl 1 2\np 3 4\n");
    const tsr_frame *frame = fixture_render(
        *state,
        "image: {width: 40, height: 40, samples: 1, point_size: 4}\nlights: []\n"
        "camera: {position: [0, 0, 0], target: [0, 0, -1], fov: 90}\nobjects: [{mesh: m.obj}]\n",
        "");
    for (int y = 0; y < 40; y++) {
        for (int x = 0; x < 40; x++) {
            const bool line = y >= 18 && y < 22;
            const bool near_point = x >= 18 && x < 22 && y >= 8 && y < 12;
            const bool far_point = x >= 8 && x < 12 && y >= 28 && y < 32;
            assert_near(frame_value(frame, TSR_LAYER_ID, x, y, 0), line || near_point || far_point, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(crossing_surfaces_blend_in_each_pixels_own_order),
        FIXTURE_TEST(an_opaque_surface_hides_a_blended_one_behind_it),
        FIXTURE_TEST(a_mask_cuts_where_opacity_is_under_the_cutoff),
        FIXTURE_TEST(a_shadow_only_ground_is_as_opaque_as_its_shadow_is_dark),
        FIXTURE_TEST(points_and_lines_keep_their_width_in_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
