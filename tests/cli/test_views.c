#include "support/command.h"
#include "support/rendering.h"

#include "tessera.h"

#include <jansson.h>
#include <string.h>

#define CUBE "image: {width: 48, height: 36}\nao: {method: none}\nground: true\nobjects: [{shape: box}]\n"

static json_t *read_json(fixture *test, const char *name) {
    json_t *document = json_loads(fixture_read(test, name), 0, NULL);
    assert_non_null(document);
    return document;
}

static double number(const json_t *object, const char *name) {
    assert_true(json_is_number(json_object_get(object, name)));
    return json_number_value(json_object_get(object, name));
}

// The farthest that a pixel's depth puts it from the unit cube's surface.
static double back_projection_error(const json_t *file, const json_t *frame, const tsr_image *depth,
                                    int *covered) {
    double worst = 0;
    for (int i = 0; i < depth->width * depth->height; i++) {
        const double z = (double)((const float *)depth->pixels)[i];
        const int row = i / depth->width;
        const double seen[4] = {(i % depth->width + 0.5 - number(file, "cx")) / number(file, "fl_x") * z,
                                (number(file, "cy") - row - 0.5) / number(file, "fl_y") * z, -z, 1};
        double reach = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            const json_t *matrix_row = json_array_get(json_object_get(frame, "transform_matrix"), axis);
            double sum = 0;
            for (size_t column = 0; column < 4; column++) {
                sum += json_number_value(json_array_get(matrix_row, column)) * seen[column];
            }
            reach = fmax(reach, fabs(sum));
        }
        *covered += z > 0;
        worst = z > 0 ? fmax(worst, fabs(reach - 0.5)) : worst;
    }
    return worst;
}

static void depth_from_every_exported_view_lands_on_the_cube(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", CUBE "camera: {intrinsics: {fx: 70, fy: 64, cx: 21.3, cy: 19.6}}");
    assert_status(RUN_TESSERA(test, "render", "a.scene.yaml", "--views", "top,iso,orbit:3,sphere:9", "-o",
                              "images/{view}.png", "--aov", "depth:pfm", "--set",
                              "image.layer_sampling=center", "--cameras", "poses/transforms.json"),
                  0);
    json_t *file = read_json(test, "poses/transforms.json");
    const json_t *frames = json_object_get(file, "frames");
    assert_int_equal(json_array_size(frames), 14);
    assert_string_equal(json_string_value(json_object_get(json_array_get(frames, 2), "file_path")),
                        "../images/orbit-000.png");
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(frames, i), "depth_file_path"));
        tsr_image *depth =
            tsr_image_read(fixture_path(test, fixture_format(test, "poses/%s", name)), &test->error);
        assert_ok(depth, test->error);
        int covered = 0;
        assert_near(back_projection_error(file, json_array_get(frames, i), depth, &covered), 0, 1e-4);
        assert_true(covered > 150);
        tsr_image_free(depth);
    }
    json_decref(file);

    assert_status(RUN_TESSERA(test, "render", "a.scene.yaml", "--views", "poses/transforms.json", "-o",
                              "again/{view}.png"),
                  0);
    assert_true(fixture_files_are_equal(test, "again/sphere-004.png", "images/sphere-004.png"));
}

// From +Z, COLMAP's camera is the world turned half way about X, and the origin is 3 ahead of it.
static void colmap_gets_camera_from_world_in_opencvs_axes(void **state) {
    fixture_write(*state, "a.scene.yaml",
                  CUBE "camera: {distance: 3, intrinsics: {fx: 48, cx: 11.5, cy: 17.5}}");
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--views", "front", "-o", "images/{view}.png",
                              "--cameras", "sparse"),
                  0);
    assert_contains(fixture_read(*state, "sparse/cameras.txt"), "\n1 PINHOLE 48 36 48 48 12 18\n");
    const char *at = strchr(fixture_read(*state, "sparse/images.txt"), '\n');
    const double expected[] = {1, 0, 1, 0, 0, 0, 0, 3, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        char *end = NULL;
        assert_near(strtod(at, &end), expected[i], 1e-6);
        at = end;
    }
    assert_string_equal(at, " front.png\n\n");
}

static void a_broken_input_does_not_stop_the_rest(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.yaml", CUBE);
    fixture_write(test, "b.yaml", "objects: [{shape: cube}]");
    fixture_write(test, "c##.yaml", CUBE);
    const command_result result = RUN_TESSERA(test, "render", "a.yaml", "b.yaml", "c##.yaml", "--views",
                                              "front,top", "--sheet", "sheet.png");
    assert_status(result, 2);
    assert_contains(result.errors, "b.yaml:1:");
    assert_contains(result.errors, "1 of 3 inputs failed");
    assert_true(fixture_files_are_equal(test, "a-top.png", "c##-top.png"));

    // What is there is not loaded again, and still goes on the sheet.
    fixture_write(test, "a.yaml", "broken since");
    const command_result resumed = RUN_TESSERA(test, "render", "a.yaml", "b.yaml", "c##.yaml", "--views",
                                               "front,top", "--sheet", "again.png", "--skip-existing");
    assert_contains(resumed.errors, "1 of 3 inputs failed");
    assert_true(fixture_files_are_equal(test, "sheet.png", "again.png"));
}

static void shards_take_inputs_or_else_pictures(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.yaml", CUBE);
    fixture_write(test, "b.yaml", CUBE);
    assert_status(RUN_TESSERA(test, "render", "a.yaml", "b.yaml", "--views", "front,top", "--shard", "2/2"),
                  0);
    assert_true(fixture_has_file(test, "b-front.png") && fixture_has_file(test, "b-top.png") &&
                !fixture_has_file(test, "a-top.png"));
    assert_status(RUN_TESSERA(test, "render", "a.yaml", "--views", "front,top", "--shard", "2/2", "--cameras",
                              "all.json"),
                  0);
    assert_true(fixture_has_file(test, "a-top.png") && !fixture_has_file(test, "a-front.png"));
    assert_contains(fixture_read(test, "all.json"), "a-front.png");
}

static void layers_have_their_own_formats_or_share_one_exr(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.yaml", CUBE "camera: {distance: 3}");
    assert_status(RUN_TESSERA(test, "render", "a.yaml", "--views", "front", "-o", "x.exr", "--multilayer",
                              "--aov", "normal,depth,depth:png16,id:png", "--depth-unit", "0.01", "--labels",
                              "--stats", "stats.json"),
                  0);
    tsr_image *depth = tsr_image_read(fixture_path(test, "x.depth.png"), &test->error);
    assert_ok(depth, test->error);
    assert_int_equal(((const uint16_t *)depth->pixels)[18 * 48 + 24], 250);
    tsr_image_free(depth);
    assert_true(fixture_has_file(test, "x.id.png") && !fixture_has_file(test, "x.normal.exr"));
    assert_contains(fixture_read(test, "x.labels.json"), "\"name\": \"box\"");
    assert_contains(fixture_read(test, "stats.json"), "\"projection_matrix\"");

    const file_contents file = fixture_contents(test, "x.exr");
    int found = 0;
    for (size_t i = 0; i < 1000 && i < file.size; i++) {
        found += strcmp(file.bytes + i, "normal.Y") == 0 || strcmp(file.bytes + i, "depth.Z") == 0;
    }
    assert_int_equal(found, 2);
}

static void bad_runs_are_refused_before_anything_is_rendered(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.yaml", CUBE);
    fixture_write(test, "other/a.yaml", CUBE);
    fixture_write(
        test, "bent.json",
        "{\"frames\": [{\"transform_matrix\": [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}]}");
    fixture_write(test, "cut.json", "{\"frames\":\n[");
    const char *const trials[][3] = {
        {"--views=front,top", "-o=a.png", "would overwrite each other; put {view} in -o"},
        {"other/a.yaml", "-q", "the color of a.yaml and the color of other/a.yaml would overwrite"},
        {"--aov=depth:png16", "--aov=depth", "a.depth.png: "},
        {"--sheet=./a.png", "-q", "--sheet and the color"},
        {"--views=front,front", "-q", "two views are named 'front'"},
        {"--views=side", "-q", "unknown view 'side'"},
        {"--views=orbit:0", "-q", "need a count from 1"},
        {"--views=bent.json", "-q", "bent.json: frames[0]: 'transform_matrix' is not rigid"},
        {"--views=cut.json", "-q", "cut.json:2:"},
        {"--aov=depth:tiff", "-q", "unknown format 'tiff'"},
        {"--cameras=sparse", "--set=camera.projection=orthographic", "cannot hold an orthographic camera"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const command_result result = RUN_TESSERA(test, "render", "a.yaml", trials[i][0], trials[i][1]);
        assert_status(result, 2);
        assert_contains(result.errors, trials[i][2]);
        assert_false(fixture_has_file(test, "a.png") || fixture_has_file(test, "a-front.png"));
    }
}

static void info_gives_the_camera_of_a_moment(void **state) {
    fixture_write(*state, "a.yaml",
                  CUBE "camera: {turntable: 4, position: [0, 0, 3], target: [0, 0, 0], fov: 90}");
    assert_status(RUN_TESSERA(*state, "info", "a.yaml", "--time", "1", "--json", "info.json"), 0);
    json_t *info = read_json(*state, "info.json");
    const json_t *used = json_object_get(info, "camera");
    assert_near(json_number_value(json_array_get(json_array_get(json_object_get(used, "pose"), 0), 3)), 3,
                1e-6);
    assert_near(json_number_value(json_array_get(json_array_get(json_object_get(used, "view_matrix"), 2), 3)),
                -3, 1e-6);
    assert_near(number(json_object_get(used, "intrinsics"), "fy"), 18, 1e-6);
    assert_near(number(used, "fov"), 90, 1e-5);
    json_decref(info);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(depth_from_every_exported_view_lands_on_the_cube),
        FIXTURE_TEST(colmap_gets_camera_from_world_in_opencvs_axes),
        FIXTURE_TEST(a_broken_input_does_not_stop_the_rest),
        FIXTURE_TEST(shards_take_inputs_or_else_pictures),
        FIXTURE_TEST(layers_have_their_own_formats_or_share_one_exr),
        FIXTURE_TEST(bad_runs_are_refused_before_anything_is_rendered),
        FIXTURE_TEST(info_gives_the_camera_of_a_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
