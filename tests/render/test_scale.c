// Scenes that are larger, thinner or further away than most.
#include "support/rendering.h"

enum { WIDTH = 64, HEIGHT = 48 };

#define SMALL "image: {width: 64, height: 48}\nao: {method: none}\n"
#define LOOKING "camera: {position: [2, 1.7, 4], target: [0, 0.5, 0], fov: 50}\n"
#define RED "material: {color: [1, 0, 0], unlit: true}"
#define GREEN "material: {color: [0, 1, 0], unlit: true}"

// Of two 8-bit frames: the pixels whose green differs by more than `levels`.
static int pixels_apart(const tsr_frame *a, const tsr_frame *b, float levels) {
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        count += fabsf(frame_value(a, TSR_LAYER_COLOR, i % WIDTH, i / WIDTH, 1) -
                       frame_value(b, TSR_LAYER_COLOR, i % WIDTH, i / WIDTH, 1)) > levels;
    }
    return count;
}

static float mean_of(const tsr_frame *frame, int channel) {
    const tsr_image *image = tsr_frame_layer(frame, TSR_LAYER_COLOR);
    double sum = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        sum += (double)frame_value(frame, TSR_LAYER_COLOR, i % image->width, i / image->width, channel);
    }
    return (float)(sum / (image->width * image->height));
}

static const char POLE[] =
    SMALL LOOKING "lights: [{type: directional, direction: [1, -1, -0.3], intensity: 3}]\n"
                  "objects:\n- {shape: plane, size: 20000}\n"
                  "- {shape: box, size: [0.1, 1.5, 0.1], on_floor: true}\n"
                  "- {shape: sphere, radius: 0.05, translate: [0, -5, 0]}\n";

static void maps_agree_with_rays_under_a_far_hill_and_a_low_sun(void **state) {
    const char *const changes[] = {"objects.2.radius=800; objects.2.translate=[-2666, 0, -8000]",
                                   "lights.0.direction=[0.3, -0.01, -1]; lights.0.intensity=100"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const tsr_frame *traced = fixture_render_bytes(
            *state, POLE, fixture_format(*state, "%s; lights.0.shadows=traced", changes[i]));
        const tsr_frame *none = fixture_render_bytes(
            *state, POLE, fixture_format(*state, "%s; lights.0.shadows=none", changes[i]));
        assert_true(pixels_apart(traced, none, 8) > 10);
        assert_in_range(pixels_apart(traced, fixture_render_bytes(*state, POLE, changes[i]), 8), 0, 2);
    }
}

static void an_unseen_pebble_changes_no_shadow(void **state) {
    assert_int_equal(pixels_apart(fixture_render_bytes(*state, POLE, "lights.0.size=3"),
                                  fixture_render_bytes(*state, POLE,
                                                       "lights.0.size=3; objects.2.translate=[40, 0.05, 60]"),
                                  0),
                     0);
}

static void no_light_enters_a_box_without_thickness(void **state) {
    const char *yaml = SMALL "camera: {position: [0.8, 1.2, 0.9], target: [-1, 0.6, -1], fov: 100}\n"
                             "ambient: {intensity: 0}\n"
                             "objects: [{shape: plane, size: 9}, {shape: box, size: 2, on_floor: true}]\n";
    const char *const lights[] = {"type: directional, direction: [1, -1, 0.6]",
                                  "type: directional, direction: [1, -1, 0.02], size: 3",
                                  "type: point, position: [-2, 3, -1.5], size: 0.2"};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        assert_near(
            mean_of(fixture_render(*state, yaml, fixture_format(*state, "lights=[{%s}]", lights[i])), 1), 0,
            0);
    }
}

static const tsr_frame *moved_yard(fixture *test, double x, double y, double z) {
    fixture_write(test, "ramp.obj",
                  fixture_format(test, "v %.3f %.3f %.3f\nv %.3f %.3f %.3f\nv %.3f %.3f %.3f\nf 1 2 3\n",
                                 x - 1.3, y, z + 0.1, x - 0.4, y, z + 0.7, x - 0.9, y + 0.8, z - 0.2));
    const char *at = fixture_format(test, "[%.3f, %.3f, %.3f]", x + 0.6, y + 0.1, z + 0.1);
    return fixture_render_bytes(
        test,
        fixture_format(test,
                       SMALL
                       "camera: {position: [%.3f, %.3f, %.3f], target: %s}\n"
                       "lights: [{type: point, position: [%.3f, %.3f, %.3f], intensity: 20}]\nobjects:\n"
                       "- {shape: plane, size: 9, translate: [%.3f, %.3f, %.3f]}\n- {mesh: ramp.obj}\n"
                       "- children: [{shape: torus, on_floor: true, translate: %s}]\n"
                       "- {shape: box, size: 0.2, translate: {keys: [[0, %s], [1, %s]]}}\n"
                       "- {shape: sphere, radius: 0.1, instances: [{translate: [%.3f, %.3f, %.3f]}]}\n",
                       x + 2.1, y + 1.7, z + 4.1, at, x - 1.1, y + 3, z + 1.2, x, y, z, at, at, at, x + 0.3,
                       y + 0.1, z + 1.3),
        "");
}

static void a_scene_moved_by_millions_looks_the_same(void **state) {
    assert_in_range(pixels_apart(moved_yard(*state, 0, 0, 0), moved_yard(*state, 500000, 100, 5000000), 8), 0,
                    2);
}

// Each is a triangle whose corners are 0.1 and 0.3 past five million, which no float holds.
static void models_far_out_keep_their_digits(void **state) {
    fixture *test = *state;
    fixture_write(
        test, "a.ply",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
        "5000000.1 0 0\n5000000.3 0 0\n5000000.1 1 0\n3 0 1 2\n");
    fixture_write(
        test, "a.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"children\": [1]}, {\"mesh\": 0, \"translation\": "
        "[5000000.1, 0, 0], \"scale\": [0.2, 1, 1]}], \"meshes\": [{\"primitives\": [{\"attributes\": "
        "{\"POSITION\": 0}}]}], \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, "
        "\"type\": \"VEC3\", \"min\": [0, 0, 0], \"max\": [1, 1, 0]}], \"bufferViews\": [{\"buffer\": 0, "
        "\"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;"
        "base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    const char *const names[] = {"a.ply", "a.gltf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        tsr_scene *scene = tsr_scene_load(test->context, fixture_path(test, names[i]), NULL, 0, &test->error);
        assert_ok(scene, test->error);
        tsr_scene_summary summary;
        assert_ok(tsr_scene_summarize(scene, &summary, &test->error), test->error);
        assert_near(summary.low[0] - 5000000, 0.1, 1e-5);
        assert_near(summary.high[0] - 5000000, 0.3, 1e-5);
        tsr_scene_free(scene);
    }
}

// The red decal covers all of the picture, so any green has fought its way through.
static void the_later_of_coplanar_objects_shows_from_everywhere(void **state) {
    const char *yaml = SMALL "camera: {target: [0, 0, 0], distance: 2, fov: 20}\nobjects:\n"
                             "- {rotate: [7, 0, 11], children: [{shape: plane, size: 60, " GREEN "},\n"
                             "    {shape: plane, size: 20, rotate: [0, 20, 0], " RED "}]}\n";
    const char *const variants[] = {"image.samples=1", "image.shading=forward",
                                    "objects.0.children.1.material.alpha=blend",
                                    "objects.0.children.1.material.alpha=mask"};
    for (int i = 0; i < 8; i++) {
        const char *view = fixture_format(*state, "camera.azimuth=%d; camera.elevation=%d; %s", 47 * i,
                                          30 + 7 * i, variants[i % 4]);
        assert_near(mean_of(fixture_render(*state, yaml, view), 1), 0, 0);
    }
    // Turned over, it loses; so it does when it is a tenth of a millimetre lower.
    assert_near(
        mean_of(fixture_render(*state, yaml, "camera.elevation=40; objects.0.children.1.rotate=[180, 20, 0]"),
                0),
        0, 0);
    assert_near(mean_of(fixture_render(*state, yaml,
                                       "camera.elevation=40; objects.0.children.1.translate=[0, -2e-4, 0]"),
                        0),
                0, 0);
}

static vec3 paint_dots(float u, float v) {
    const float x = 8 * u - floorf(8 * u) - 0.5F;
    const float y = 8 * v - floorf(8 * v) - 0.5F;
    return vec3_splat(fabsf(x) < 0.25F && fabsf(y) < 0.25F ? 1 : 0);
}

// Dots cover a quarter of the card, and are a third of a pixel apart.
static void a_distant_cut_out_keeps_its_cover_and_its_shadow(void **state) {
    fixture_write_texture(*state, "a.pfm", 128, paint_dots);
    const char *yaml = LOOKING_DOWN(
        40) "ambient: {intensity: 0}\nlights: [{type: directional, direction: [4, -1, 0]}]\n"
            "objects:\n- {shape: plane, size: 4}\n"
            "- {shape: plane, size: 3, rotate: [0, 17, 0], translate: [-4, 1, 0],\n"
            "   material: {color: [1, 0, 0], unlit: true, alpha: mask, opacity_map: a.pfm, uv_scale: 23}}\n";
    const float lit = mean_of(fixture_render(*state, yaml, "lights.0.shadows=none"), 1);
    assert_near(mean_of(fixture_render(*state, yaml, ""), 1) / lit, 0.75, 0.04);
    assert_near(
        mean_of(fixture_render(*state, yaml, "lights.0.shadows=none; objects.1.translate=[0, 1, 0]"), 1) /
            lit,
        0.75, 0.04);
}

static void a_picture_that_shows_nothing_says_why(void **state) {
    fixture *test = *state;
    const char *yaml = SMALL "ground: true\nobjects: [{shape: sphere}]\n";
    fixture_render(test, yaml, "");
    assert_string_equal(test->warnings, "");
    fixture_render(test, yaml, "camera={position: [0, 1, 4], target: [0, 0, 8]}");
    assert_contains(test->warnings, "shows nothing: everything is behind the camera");
    fixture_write(test, "stray.obj", "v 9e4 0 0\nv 9e4 1 0\nv 9e4 0 1\nf 1 2 3\n");
    fixture_render(test, yaml, "objects=[{shape: sphere}, {mesh: stray.obj}]");
    assert_contains(test->warnings, "a stray triangle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(maps_agree_with_rays_under_a_far_hill_and_a_low_sun),
        FIXTURE_TEST(an_unseen_pebble_changes_no_shadow),
        FIXTURE_TEST(no_light_enters_a_box_without_thickness),
        FIXTURE_TEST(a_scene_moved_by_millions_looks_the_same),
        FIXTURE_TEST(models_far_out_keep_their_digits),
        FIXTURE_TEST(the_later_of_coplanar_objects_shows_from_everywhere),
        FIXTURE_TEST(a_distant_cut_out_keeps_its_cover_and_its_shadow),
        FIXTURE_TEST(a_picture_that_shows_nothing_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
