#include "support/command.h"
#include "support/rendering.h"

#include <jansson.h>
#include <string.h>

#define QUICK "--size", "24x24", "--set", "ao.method=none"

static void write_pyramid(fixture *test, const char *name, double scale, const char *first_lines) {
    fixture_write(
        test, name,
        fixture_format(test, "%sv 0 0 0\nv %g 0 0\nv 0 %g 0\nv 0 0 %g\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
                       first_lines, scale, scale, scale));
}

static void a_model_scaled_by_100_fails_and_says_so(void **state) {
    write_pyramid(*state, "a.obj", 1, "");
    write_pyramid(*state, "b.obj", 100, "");
    assert_status(RUN_TESSERA(*state, "diff", "a.obj", "a.obj", QUICK), 0);
    const command_result result =
        RUN_TESSERA(*state, "diff", "a.obj", "b.obj", QUICK, "--max-flip", "0.01", "-o", "heat.png");
    assert_status(result, 1);
    assert_contains(result.output, "  size of the bounds: [1, 1, 1] -> [100, 100, 100], scaled by 100\n");
    assert_true(fixture_has_file(*state, "heat.png"));
}

#define WALL                                                                                                 \
    "camera: {position: [0, 0, 6], target: [0, 0, 0]}\nlights: []\nobjects: [{shape: box, scale: [2, 2, "    \
    "0.2]}"

static void a_change_at_the_back_is_seen_from_there(void **state) {
    fixture_write(*state, "a.yaml", WALL "]");
    fixture_write(*state, "b.yaml",
                  WALL ", {shape: box, scale: 0.5, translate: [0, 0, -0.4], material: {color: [1, 0, 0]}}]");
    const command_result front =
        RUN_TESSERA(*state, "diff", "a.yaml", "b.yaml", QUICK, "--views", "front", "--quiet");
    assert_status(front, 0);
    assert_contains(front.output, "  triangles: 12 -> 24\n");
    assert_status(
        RUN_TESSERA(*state, "diff", "a.yaml", "b.yaml", QUICK, "--views", "front,back", "--json", "r.json"),
        1);

    json_t *report = json_loads(fixture_read(*state, "r.json"), 0, NULL);
    const char *names[2] = {0};
    const char *status = NULL;
    assert_int_equal(json_unpack(report, "{s[{s[{ss}{ss ss}!]}!]}", "results", "views", "name", &names[0],
                                 "name", &names[1], "status", &status),
                     0);
    assert_string_equal(fixture_format(*state, "%s %s %s", names[0], names[1], status), "back front passed");
    json_decref(report);
}

static void a_scenes_own_camera_is_one_of_the_views(void **state) {
    fixture_write(*state, "a.yaml", "camera: {fov: 30}\nobjects: [{shape: box}]");
    fixture_write(*state, "b.yaml", "camera: {fov: 60}\nobjects: [{shape: box}]");
    assert_contains(RUN_TESSERA(*state, "diff", "a.yaml", "b.yaml", QUICK).output,
                    "1 of 8 views differ, 'camera' most");
}

static void folders_tell_added_from_removed_and_name_materials_and_warnings(void **state) {
    write_pyramid(*state, "old/part.obj", 1, "mtllib part.mtl\nusemtl paint\n");
    write_pyramid(*state, "new/part.obj", 1, "mtllib part.mtl\nusemtl paint\n");
    fixture_write(*state, "old/part.mtl", "newmtl paint\nKd 1 0 0\nPr 0.25\n");
    fixture_write(*state, "new/part.mtl", "newmtl paint\nKd 0 1 0\nPr 0.75\nmap_Kd lost.png\n");
    write_pyramid(*state, "old/gone.obj", 1, "");
    write_pyramid(*state, "new/fresh.obj", 1, "");
    const command_result result = RUN_TESSERA(*state, "diff", "old", "new", QUICK, "--views", "iso",
                                              "--markdown", "pr.md", "--junit", "r.xml");
    assert_status(result, 1);
    assert_contains(result.output, "added    fresh.obj");
    assert_contains(result.output, "removed  gone.obj");
    assert_contains(
        result.output,
        "  material 'paint': color [1, 0, 0] -> [0, 1, 0]\n  material 'paint': roughness 0.25 -> 0.75\n");
    assert_contains(result.output, "  warning after: new/part.obj: drawn without the texture ");
    assert_null(strstr(result.output, "warning before"));
    assert_contains(fixture_read(*state, "pr.md"), "### tessera diff: 1 failed, 1 removed, 1 added\n");
    assert_true(fixture_has_file(*state, "pr-images/3.png"));
    assert_contains(fixture_read(*state, "r.xml"), "tests=\"3\" failures=\"3\"");
    assert_contains(RUN_TESSERA(*state, "diff", "old", "new", "--images-only").errors,
                    "no image in old or new");
}

static void gits_name_for_no_file_means_added_or_removed(void **state) {
    write_pyramid(*state, "a.obj", 1, "");
    assert_contains(RUN_TESSERA(*state, "diff", "/dev/null", "a.obj", QUICK).output, "added    a.obj");
    assert_contains(RUN_TESSERA(*state, "diff", "a.obj", "/dev/null", QUICK).output, "removed  a.obj");
}

static void what_cannot_be_compared_is_an_error(void **state) {
    write_pyramid(*state, "a.obj", 1, "");
    fixture_write(*state, "broken.obj", "f 1 2 3\n");
    fixture_write(*state, "a.png", "");
    assert_status(RUN_TESSERA(*state, "diff", "a.obj", "broken.obj"), 2);
    assert_contains(RUN_TESSERA(*state, "diff", "a.png", "a.obj").errors,
                    "a.png is an image but a.obj is not");
    assert_contains(RUN_TESSERA(*state, "diff", "a.obj", "a.obj", "--views", "behind").errors,
                    "unknown view 'behind'");
    assert_contains(RUN_TESSERA(*state, "diff", "a.png", "a.png", QUICK).errors, "are for models and scenes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_model_scaled_by_100_fails_and_says_so),
        FIXTURE_TEST(a_change_at_the_back_is_seen_from_there),
        FIXTURE_TEST(a_scenes_own_camera_is_one_of_the_views),
        FIXTURE_TEST(folders_tell_added_from_removed_and_name_materials_and_warnings),
        FIXTURE_TEST(gits_name_for_no_file_means_added_or_removed),
        FIXTURE_TEST(what_cannot_be_compared_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
