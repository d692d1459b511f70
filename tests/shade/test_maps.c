#include "support/rendering.h"

static const char FLOOR[] =
    LOOKING_DOWN(32) "lights: []\nobjects: [{shape: plane, size: [2, 2], material: {color_map: t.pfm}}]\n";

static vec3 paint_uv(float u, float v) {
    return (vec3){u, v, 0};
}

// A texel wide, in a texture of 64.
static vec3 paint_stripes(float u, float v) {
    (void)v;
    return vec3_splat((float)((int)(u * 64) % 2));
}

// Leans 0.48 to the right and 0.6 up the image.
static vec3 paint_lean(float u, float v) {
    (void)u, (void)v;
    return (vec3){0.74F, 0.8F, 0.82F};
}

static vec3 paint_ramp(float u, float v) {
    (void)v;
    return vec3_splat(u);
}

static vec3 albedo(fixture *test, const char *overrides, int x, int y) {
    return frame_vec3(fixture_render(test, FLOOR, overrides), TSR_LAYER_ALBEDO, x, y);
}

static void a_planes_texture_has_its_top_left_at_least_x_and_z(void **state) {
    fixture_write_texture(*state, "t.pfm", 16, paint_uv);
    assert_vec3_near(albedo(*state, "", 7, 20), ((vec3){7.5F / 32, 20.5F / 32, 0}), 1e-3);
}

static void textures_repeat_clamp_or_mirror(void **state) {
    fixture_write_texture(*state, "t.pfm", 16, paint_uv);
    const char *modes[] = {"repeat", "clamp", "mirror"};
    const double expected[] = {4.5 / 16, 15.5 / 16, 11.5 / 16};
    for (int i = 0; i < 3; i++) {
        const char *map = fixture_format(
            *state, "objects.0.material={uv_scale: 2, color_map: {file: t.pfm, wrap: %s}}", modes[i]);
        assert_near(albedo(*state, map, 20, 5).x, expected[i], 1e-3);
    }
}

static void detail_finer_than_a_pixel_averages_in_linear_light(void **state) {
    fixture_write_texture(*state, "t.pfm", 64, paint_stripes);
    for (int x = 0; x < 32; x += 5) {
        assert_near(albedo(*state, "objects.0.material.uv_scale=1.37", x, 9).x, 0.5, 2e-3);
    }
}

// Eight texels a pixel along the stripes, and one across them.
static void anisotropic_filtering_keeps_detail_across_the_footprint(void **state) {
    fixture_write_texture(*state, "t.pfm", 64, paint_stripes);
    assert_near(albedo(*state, "objects.0.material.uv_scale=[0.5, 4]; image.anisotropy=8", 11, 9).x, 1, 2e-3);
    assert_near(albedo(*state, "objects.0.material.uv_scale=[0.5, 4]; image.anisotropy=1", 11, 9).x, 0.5,
                2e-3);
}

static vec3 normal(fixture *test, const char *overrides) {
    const char *all = fixture_format(test, "objects.0.material={normal_map: t.pfm}; %s", overrides);
    return frame_vec3(fixture_render(test, FLOOR, all), TSR_LAYER_NORMAL, 15, 15);
}

// Right in the image is +X, and up the image is -Z.
static void a_normal_maps_red_is_right_and_its_green_is_up_the_image(void **state) {
    fixture_write_texture(*state, "t.pfm", 4, paint_lean);
    assert_vec3_near(normal(*state, ""), ((vec3){0.48F, 0.64F, -0.6F}), 2e-3);
    assert_vec3_near(normal(*state, "objects.0.material.normal_green=down"), ((vec3){0.48F, 0.64F, 0.6F}),
                     2e-3);
    assert_vec3_near(normal(*state, "objects.0.rotate=[0, 90, 0]"), ((vec3){-0.6F, 0.64F, -0.48F}), 2e-3);
    assert_vec3_near(normal(*state, "objects.0.scale=[7, 1, 0.5]"), ((vec3){0.48F, 0.64F, -0.6F}), 2e-3);
}

static void bumps_are_mirrored_with_the_object_the_map_or_the_uvs(void **state) {
    fixture_write_texture(*state, "t.pfm", 4, paint_lean);
    fixture_write(
        *state, "m.obj",
        "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nvt 1 0\nvt 0 0\nvt 0 1\nvt 1 1\nf 1/1 2/2 3/3 4/4\n");
    const vec3 mirrored = {-0.48F, 0.64F, -0.6F};
    assert_vec3_near(normal(*state, "objects.0.scale=[-1, 1, 1]"), mirrored, 2e-3);
    assert_vec3_near(normal(*state, "objects.0.material.uv_scale=[-1, 1]"), mirrored, 2e-3);
    assert_vec3_near(normal(*state, "objects=[{mesh: m.obj, material: {normal_map: t.pfm}}]"), mirrored,
                     2e-3);
}

static void the_back_of_a_bump_is_a_dent(void **state) {
    fixture_write_texture(*state, "t.pfm", 4, paint_lean);
    assert_vec3_near(normal(*state, "objects.0.rotate=[180, 0, 0]"), ((vec3){-0.48F, 0.64F, -0.6F}), 2e-3);
}

static void an_object_space_map_turns_with_the_object(void **state) {
    fixture_write_texture(*state, "t.pfm", 4, paint_lean);
    assert_vec3_near(normal(*state, "objects.0.material.normal_space=object; objects.0.rotate=[0, 90, 0]"),
                     ((vec3){0.64F, 0.6F, -0.48F}), 2e-3);
}

// The surface rises 1.5 over the plane's width of 2.
static void heights_give_the_normal_when_there_is_no_normal_map(void **state) {
    fixture_write_texture(*state, "t.pfm", 32, paint_ramp);
    assert_vec3_near(normal(*state, "objects.0.material={height_map: t.pfm, height_scale: 1.5}"),
                     ((vec3){-0.6F, 0.8F, 0}), 1e-3);
}

static vec3 paint_bright_uv(float u, float v) {
    return (vec3){40 * u, 40 * v, 0};
}

static void a_float_texture_is_filtered_without_clamping(void **state) {
    fixture_write_texture(*state, "t.pfm", 16, paint_bright_uv);
    const tsr_frame *frame = fixture_render(
        *state,
        LOOKING_DOWN(32) "lights: []\nambient: {intensity: 0}\n"
                         "objects: [{shape: plane, size: [2, 2], material: {emissive_map: t.pfm}}]\n",
        "");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_COLOR, 7, 20), ((vec3){40 * 7.5F / 32, 40 * 20.5F / 32, 0}),
                     0.06);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_planes_texture_has_its_top_left_at_least_x_and_z),
        FIXTURE_TEST(textures_repeat_clamp_or_mirror),
        FIXTURE_TEST(detail_finer_than_a_pixel_averages_in_linear_light),
        FIXTURE_TEST(anisotropic_filtering_keeps_detail_across_the_footprint),
        FIXTURE_TEST(a_normal_maps_red_is_right_and_its_green_is_up_the_image),
        FIXTURE_TEST(bumps_are_mirrored_with_the_object_the_map_or_the_uvs),
        FIXTURE_TEST(the_back_of_a_bump_is_a_dent),
        FIXTURE_TEST(an_object_space_map_turns_with_the_object),
        FIXTURE_TEST(heights_give_the_normal_when_there_is_no_normal_map),
        FIXTURE_TEST(a_float_texture_is_filtered_without_clamping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
