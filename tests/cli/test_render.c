#include "support/command.h"

#include "tessera.h"

#include <jansson.h>
#include <string.h>

// A red square, 3 units from the camera, that fills the middle of a blue picture.
static void write_scene(fixture *test) {
    fixture_write(
        test, "scenes/wall.scene.yaml",
        "image: {width: 16, height: 12, background: \"#0000ff\", tonemap: none}\n"
        "camera: {position: [0, 0, 3], target: [0, 0, 0]}\n"
        "ao: {method: none}\n"
        "lights: []\n"
        "objects:\n"
        "- name: group\n"
        "  children:\n"
        "  - {name: wall, shape: plane, rotate: [90, 0, 0], material: {color: [1, 0, 0], unlit: true}}\n");
}

static tsr_image *read_image(fixture *test, const char *name) {
    tsr_image *image = tsr_image_read(fixture_path(test, name), &test->error);
    assert_ok(image, test->error);
    return image;
}

static void the_picture_is_named_after_the_scene_and_nothing_is_printed(void **state) {
    write_scene(*state);
    const command_result result = RUN_TESSERA(*state, "render", "scenes/wall.scene.yaml", "--size=8x6");
    assert_status(result, 0);
    assert_string_equal(result.output, "");
    assert_string_equal(result.errors, "");
    tsr_image *image = read_image(*state, "wall.png");
    assert_int_equal(image->width, 8);
    const uint8_t *pixels = image->pixels;
    assert_memory_equal(pixels, "\0\0\xff", 3);
    assert_memory_equal(pixels + (3 * 8 + 4) * image->channels, "\xff\0\0", 3);
    tsr_image_free(image);
}

static void frames_and_layers_get_their_own_files_and_statistics(void **state) {
    write_scene(*state);
    assert_status(RUN_TESSERA(*state, "render", "scenes/wall.scene.yaml", "-o", "a.b/f####.pfm", "--frames",
                              "9-11", "--aov", "depth,id", "--threads", "2", "--stats", "stats.json"),
                  0);
    assert_true(fixture_has_file(*state, "a.b/f0009.id.pfm"));
    assert_false(fixture_has_file(*state, "a.b/f0012.pfm"));
    tsr_image *depth = read_image(*state, "a.b/f0011.depth.pfm");
    assert_near(((const float *)depth->pixels)[(6 * 16 + 8) * depth->channels], 3, 1e-5);
    tsr_image_free(depth);

    json_t *stats = json_loads(fixture_read(*state, "stats.json"), 0, NULL);
    const json_t *frames = json_object_get(stats, "frames");
    assert_int_equal(json_integer_value(json_object_get(stats, "threads")), 2);
    assert_int_equal(json_array_size(frames), 3);
    assert_string_equal(json_string_value(json_object_get(json_array_get(frames, 1), "file")),
                        "a.b/f0010.pfm");
    assert_int_equal(json_integer_value(json_object_get(json_array_get(frames, 1), "triangles")), 2);
    json_decref(stats);
}

static void a_bad_flag_is_one_line_and_harms_no_file(void **state) {
    static const char *const mistakes[][3] = {
        {"--size", "0x4", "expected WxH"},
        {"--samples", "2", "expected 1, 4, 8 or 16"},
        {"--aov", "ao,dept", "unknown layer 'dept'"},
        {"--frames", "0-2", "need ####"},
        {"--frames", "3-1", "rising order"},
        {"--time", "1,5", "expected a number"},
        {"--threads", "0", "from 1 to 1024"},
        {"--sampels", "4", "did you mean '--samples'?"},
        {"-o", "wall.gif", "wall.gif"},
        {"--set", "imag.width=4", "did you mean 'image'?"},
        {"-o", "--quiet", "-o needs a value"},
    };
    write_scene(*state);
    fixture_write(*state, "wall.png", "earlier");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const command_result result =
            RUN_TESSERA(*state, "render", "scenes/wall.scene.yaml", mistakes[i][0], mistakes[i][1]);
        assert_status(result, 2);
        assert_contains(result.errors, mistakes[i][2]);
        assert_string_equal(strchr(result.errors, '\n'), "\n");
    }
    assert_string_equal(fixture_read(*state, "wall.png"), "earlier");
}

static void no_output_replaces_a_file_that_the_scene_reads(void **state) {
    write_scene(*state);
    assert_status(RUN_TESSERA(*state, "render", "scenes/wall.scene.yaml", "-o", "fox.png"), 0);
    assert_status(RUN_TESSERA(*state, "render", "scenes/wall.scene.yaml", "-o", "kept.png"), 0);
    fixture_write(*state, "fox.mtl", "newmtl fur\nmap_Kd ./fox.png\n");
    fixture_write(*state, "fox.obj",
                  "mtllib fox.mtl\nusemtl fur\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const command_result result = RUN_TESSERA(*state, "render", "fox.obj", "--size", "8x8");
    assert_status(result, 2);
    assert_contains(result.errors, "fox.png: the scene reads this file");
    assert_contains(RUN_TESSERA(*state, "bake", "fox.obj", "-o", "fox.png").errors,
                    "the scene reads this file");
    assert_true(fixture_files_are_equal(*state, "fox.png", "kept.png"));
    assert_status(RUN_TESSERA(*state, "render", "fox.obj", "--size", "8x8", "-o", "kept.png"), 0);
}

static void strict_turns_a_warning_into_an_error(void **state) {
    fixture_write(*state, "a.obj", "mtllib gone.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_status(RUN_TESSERA(*state, "render", "a.obj", "--size", "8x8", "--strict"), 2);
    assert_false(fixture_has_file(*state, "a.png"));
    const command_result result = RUN_TESSERA(*state, "render", "a.obj", "--size", "8x8", "--quiet");
    assert_status(result, 0);
    assert_contains(result.errors, "gone.mtl");
}

static void info_lists_ids_with_names(void **state) {
    write_scene(*state);
    assert_contains(RUN_TESSERA(*state, "info", "scenes/wall.scene.yaml").output, "wall: plane");
    json_t *info =
        json_loads(RUN_TESSERA(*state, "info", "scenes/wall.scene.yaml", "--json", "-").output, 0, NULL);
    const json_t *wall = json_array_get(json_object_get(info, "objects"), 1);
    assert_string_equal(json_string_value(json_object_get(wall, "name")), "wall");
    assert_int_equal(json_integer_value(json_object_get(wall, "id")), 2);
    assert_int_equal(json_integer_value(json_object_get(wall, "parent")), 1);
    assert_int_equal(json_integer_value(json_object_get(info, "triangles")), 2);
    json_decref(info);
}

static void help_and_version_succeed_but_no_command_does_not(void **state) {
    const command_result help = RUN_TESSERA(*state, "render", "--help");
    assert_status(help, 0);
    assert_contains(help.output, "--set KEY=VALUE");
    assert_contains(help.output, "Examples:");
    assert_contains(RUN_TESSERA(*state, "--version").output, TSR_VERSION);
    assert_status(RUN_TESSERA(*state, NULL), 2);
    assert_contains(RUN_TESSERA(*state, "a.obj").errors, "did you mean 'tessera render a.obj'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_picture_is_named_after_the_scene_and_nothing_is_printed),
        FIXTURE_TEST(frames_and_layers_get_their_own_files_and_statistics),
        FIXTURE_TEST(a_bad_flag_is_one_line_and_harms_no_file),
        FIXTURE_TEST(no_output_replaces_a_file_that_the_scene_reads),
        FIXTURE_TEST(strict_turns_a_warning_into_an_error),
        FIXTURE_TEST(info_lists_ids_with_names),
        FIXTURE_TEST(help_and_version_succeed_but_no_command_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
