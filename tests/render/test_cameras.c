#include "support/rendering.h"
#include "support/scenes.h"

#include "image/image.h"

#include <string.h>

#define PLAIN "image: {width: 64, height: 48, samples: 1, layer_sampling: center}\nao: {method: none}\n"
#define AHEAD_ON_Z "pose: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]"
#define WALL "objects: [{shape: plane, size: 40, rotate: [90, 0, 0]}]\n"
#define TOYS                                                                                                 \
    "objects: [{shape: box, rotate: [0, 20, 0]}, {shape: torus, segments: 12, translate: [1, 0, 1]}]\n"

// A pixel (u, v) at depth 4 shows x = 4 (u - cx) / fx, and y likewise but upward.
static void intrinsics_follow_opencv(void **state) {
    const tsr_frame *frame = fixture_render(
        *state, PLAIN WALL "camera: {" AHEAD_ON_Z ", intrinsics: {fx: 80, fy: 50, cx: 10.25, cy: 30.5}}", "");
    assert_vec3_near(frame_vec3(frame, TSR_LAYER_POSITION, 50, 8), ((vec3){1.9875F, 1.8F, 0}), 1e-6);
    assert_near(frame_value(frame, TSR_LAYER_DEPTH, 50, 8, 0), 4, 1e-6);
    assert_near(tsr_frame_camera(frame)->cx, 10.25, 1e-12);

    // A side at x = 1 lands at u = 30.25, and one at y = 1 at v = 18.
    frame = fixture_render(
        *state, PLAIN WALL "camera: {" AHEAD_ON_Z ", intrinsics: {fx: 80, fy: 50, cx: 10.25, cy: 30.25}}",
        "objects.0.size=2");
    assert_true(frame_value(frame, TSR_LAYER_ID, 30, 18, 0) == 1);
    assert_true(frame_value(frame, TSR_LAYER_ID, 31, 18, 0) == 0 &&
                frame_value(frame, TSR_LAYER_ID, 30, 17, 0) == 0);
}

static void every_way_to_write_one_camera_gives_its_picture(void **state) {
    const char *const ways[] = {
        "camera={" AHEAD_ON_Z ", fov: 90}",
        "camera={" AHEAD_ON_Z ", intrinsics: {fx: 24}}",
        "camera={" AHEAD_ON_Z
        ", projection_matrix: [[0.75, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -0.2], [0, 0, -1, 0]]}",
        "camera={axes: opencv, pose: [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 4], [0, 0, 0, 1]], fov: 90}",
    };
    const char *const scene =
        PLAIN TOYS "lights: [{type: directional, direction: [-1, -1, -1], shadows: none}]";
    const tsr_frame *expected =
        fixture_render(*state, scene, "camera={position: [0, 0, 4], target: [0, 0, 0], fov: 90}");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_int_equal(
            tsr_image_hash(tsr_frame_layer(fixture_render(*state, scene, ways[i]), TSR_LAYER_COLOR)),
            tsr_image_hash(tsr_frame_layer(expected, TSR_LAYER_COLOR)));
    }
}

// glFrustum(-1, 3, -2, 1, 2, 10) and glOrtho of the same.
static void projection_matrices_go_both_ways(void **state) {
    fixture *test = *state;
    const double matrices[2][16] = {{1, 0, 0.5, 0, 0, 4.0 / 3, -1.0 / 3, 0, 0, 0, -1.5, -5, 0, 0, -1, 0},
                                    {0.5, 0, 0, -0.5, 0, 2.0 / 3, 0, 1.0 / 3, 0, 0, -0.25, -1.5, 0, 0, 0, 1}};
    for (int kind = 0; kind < 2; kind++) {
        tsr_camera lens = {0};
        assert_ok(tsr_camera_set_projection(&lens, matrices[kind], 40, 30, &test->error), test->error);
        assert_near(lens.fx, kind ? 10 : 20, 1e-12);
        assert_near(lens.cx, 9.5, 1e-12);
        assert_near(lens.cy, 9.5, 1e-12);
        assert_near(lens.near, 2, 1e-12);
        assert_near(lens.far, 10, 1e-12);
        double again[4][4];
        tsr_camera_projection_matrix(&lens, again);
        for (int i = 0; i < 16; i++) {
            assert_near(again[i / 4][i % 4], matrices[kind][i], 1e-12);
        }
    }
}

static void clip_planes_cut_at_their_depths(void **state) {
    const char *const scene =
        PLAIN "camera: {" AHEAD_ON_Z
              ", near: 3.5, far: 4.5}\nobjects: [{shape: plane, size: 20, rotate: [90, 45, 0]}]";
    const char *const projections[] = {"", "camera.projection=orthographic; camera.height=3"};
    for (size_t kind = 0; kind < COUNT_OF(projections); kind++) {
        const tsr_frame *frame = fixture_render(*state, scene, projections[kind]);
        float nearest = FLT_MAX;
        float farthest = 0;
        for (int x = 0; x < 64; x++) {
            const float depth = frame_value(frame, TSR_LAYER_DEPTH, x, 20, 0);
            nearest = depth > 0 ? min_float(nearest, depth) : nearest;
            farthest = max_float(farthest, depth);
        }
        assert_near(nearest, 3.54, 0.04);
        assert_near(farthest, 4.46, 0.04);
    }
}

static void a_shifted_lens_is_fitted_too(void **state) {
    const tsr_frame *frame = fixture_render(
        *state, PLAIN "objects: [{shape: box}]\ncamera: {intrinsics: {fx: 60, fy: 90, cx: 5, cy: 40}}", "");
    int top = 48;
    int bottom = 0;
    for (int i = 0; i < 64 * 48; i++) {
        if (frame_value(frame, TSR_LAYER_ID, i % 64, i / 64, 0) > 0) {
            assert_in_range(i % 64, 2, 61);
            top = min_int(top, i / 64);
            bottom = i / 64;
        }
    }
    assert_in_range(top, 2, 4);
    assert_in_range(bottom, 43, 45);
}

static void bad_cameras_name_the_place_and_the_cause(void **state) {
    const char *const trials[][2] = {
        {"pose: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]",
         "'pose' must be four rows of four numbers, but is a list of 3"},
        {"pose: [[1, 0, 0, 0], [0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "its row 2 has 3"},
        {"pose: [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]]",
         "1:16: 'pose' is not rigid: it scales"},
        {"pose: [[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "it mirrors"},
        {"pose: [[1, 0.6, 0, 0], [0, 0.8, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "not at right angles"},
        {"pose: [[1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "is singular"},
        {"pose: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]]", "looks transposed"},
        {AHEAD_ON_Z ", target: [0, 0, 0]", "'target' contradicts 'pose'"},
        {"intrinsics: {fx: 50}, fov: 30", "'fov' contradicts 'intrinsics'"},
        {"intrinsics: {fx: 50}, projection: orthographic", "does not apply to an orthographic camera"},
        {"intrinsics: {fx: 0}", "cannot be focal lengths"},
        {"intrinsics: {cx: 5}", "needs at least 'fx'"},
        {"near: 2, far: 1", "'far' must be beyond 'near'"},
        {"projection_matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]], near: 1",
         "'near' contradicts"},
        {"projection_matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -1], [0, 0, -0.2, 0]]",
         "looks transposed"},
        {"projection_matrix: [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]]", "is singular"},
        {"projection_matrix: [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]]",
         "mirrors the picture"},
        {"projection_matrix: [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]]", "skews"},
        {"projection_matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0.1], [0, 0, -1, 0]]",
         "from near to far"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const char *message = fixture_scene_error(
            *state, fixture_format(*state, "camera: {%s}\nobjects: [{shape: box}]", trials[i][0]), NULL);
        assert_contains(message, "test.scene.yaml:1:");
        assert_contains(message, trials[i][1]);
    }
}

static uint64_t color_hash(fixture *test, const tsr_scene *scene, const tsr_render_options *options) {
    tsr_frame *frame = tsr_render(test->context, scene, options, &test->error);
    assert_ok(frame, test->error);
    const uint64_t hash = tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR));
    tsr_frame_free(frame);
    return hash;
}

static void a_renders_size_and_camera_are_as_good_as_the_scenes(void **state) {
    fixture *test = *state;
    const char *const cameras[] = {"camera.azimuth=50", "camera.turntable=3",
                                   "camera.projection=orthographic"};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        tsr_scene *wide = fixture_scene_with(test, PLAIN TOYS "ground: true", cameras[i]);
        tsr_scene *tall = fixture_scene_with(
            test, "image: {width: 20, height: 40, samples: 1}\nao: {method: none}\nground: true\n" TOYS,
            cameras[i]);
        tsr_render_options options = tsr_default_render_options();
        options.time = 1;
        const uint64_t expected = color_hash(test, tall, &options);
        options.width = 20;
        options.height = 40;
        assert_int_equal(color_hash(test, wide, &options), expected);

        tsr_camera lens;
        assert_ok(tsr_scene_camera(test->context, tall, 1, &lens, &test->error), test->error);
        options = tsr_default_render_options();
        options.camera = &lens;
        assert_int_equal(color_hash(test, wide, &options), expected);
        tsr_scene_free(wide);
        tsr_scene_free(tall);
    }
}

static void a_crop_has_the_pixels_of_the_whole(void **state) {
    fixture *test = *state;
    tsr_scene *scene = fixture_scene(test, "image: {width: 140, height: 90}\nao: {quality: draft}\n" TOYS);
    tsr_render_options options = tsr_default_render_options();
    options.layers = (1U << TSR_LAYER_COUNT) - 1;
    options.layer_type = TSR_FLOAT;
    tsr_frame *whole = tsr_render(test->context, scene, &options, &test->error);
    options.crop = (tsr_rectangle){67, 50, 30, 21};
    tsr_frame *part = tsr_render(test->context, scene, &options, &test->error);
    assert_ok(whole && part, test->error);
    for (int i = 0; i < TSR_LAYER_COUNT * 21; i++) {
        const tsr_image *cut = tsr_frame_layer(part, i / 21);
        const char *row = image_row(tsr_frame_layer(whole, i / 21), 50 + i % 21);
        assert_memory_equal(image_row(cut, i % 21), row + 67 * image_pixel_size(cut),
                            30 * image_pixel_size(cut));
    }
    options.crop.width = 74;
    assert_null(tsr_render(test->context, scene, &options, &test->error));
    assert_contains(test->error.message, "not within the picture of 140x90");
    tsr_frame_free(whole);
    tsr_frame_free(part);
    tsr_scene_free(scene);
}

static void a_carried_rig_lights_every_side_alike(void **state) {
    const char *const scene =
        PLAIN "environment: none\nobjects: [{shape: sphere}]\ncamera: {carries_rig: true}";
    const float front =
        frame_value(fixture_render(*state, scene, "camera.carries_rig=false"), TSR_LAYER_COLOR, 26, 18, 0);
    const char *const below = "camera.azimuth=200; camera.elevation=-60";
    assert_near(frame_value(fixture_render(*state, scene, below), TSR_LAYER_COLOR, 26, 18, 0), front, 0.02);
    assert_true(frame_value(fixture_render(*state, scene,
                                           fixture_format(*state, "%s; camera.carries_rig=false", below)),
                            TSR_LAYER_COLOR, 26, 18, 0) < front / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(intrinsics_follow_opencv),
        FIXTURE_TEST(every_way_to_write_one_camera_gives_its_picture),
        FIXTURE_TEST(projection_matrices_go_both_ways),
        FIXTURE_TEST(clip_planes_cut_at_their_depths),
        FIXTURE_TEST(a_shifted_lens_is_fitted_too),
        FIXTURE_TEST(bad_cameras_name_the_place_and_the_cause),
        FIXTURE_TEST(a_renders_size_and_camera_are_as_good_as_the_scenes),
        FIXTURE_TEST(a_crop_has_the_pixels_of_the_whole),
        FIXTURE_TEST(a_carried_rig_lights_every_side_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
