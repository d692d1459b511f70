#include "support/command.h"

#include <jansson.h>

static const char SCENE[] = "objects: [{shape: plane, size: [2, 2]}, {shape: box, translate: [0, 0.5, 0]}]\n";

static json_t *read_rows(fixture *test, const char *name) {
    json_t *document = json_loads(fixture_read(test, name), 0, NULL);
    json_t *rows = json_incref(json_object_get(document, "rows"));
    json_decref(document);
    assert_non_null(rows);
    return rows;
}

static void by_default_it_tries_every_preset_and_the_classic_method(void **state) {
    fixture_write(*state, "room.scene.yaml", SCENE);
    const command_result result = RUN_TESSERA(*state, "sweep", "room.scene.yaml", "--size", "12x8",
                                              "--samples", "1", "--target-error", "1");
    assert_status(result, 0);
    assert_contains(result.output, "ao.method=bunnell\n");
    assert_contains(result.output, "cheapest with a mean error of at most 1: ao.method=");
    assert_true(fixture_has_file(*state, "room-sweep/sheet.png"));

    json_t *rows = read_rows(*state, "room-sweep/sweep.json");
    assert_int_equal(json_array_size(rows), 6);
    const char *quality = NULL;
    double figure = 0;
    assert_int_equal(json_unpack(json_array_get(rows, 1), "{s{ss} sf sf sf sf sf}", "settings", "ao.quality",
                                 &quality, "mae", &figure, "p95", &figure, "flip", &figure, "ao_ms", &figure,
                                 "render_ms", &figure),
                     0);
    assert_string_equal(quality, "low");
    json_decref(rows);
}

static void a_scene_with_no_size_is_swept_at_640x360(void **state) {
    fixture_write(
        *state, "far.scene.yaml",
        "camera: {position: [0, 0, 200], target: [0, 0, 0]}\nlights: []\nobjects: [{shape: box}]\n");
    assert_status(RUN_TESSERA(*state, "sweep", "far.scene.yaml", "--vary", "ao.method=none", "--out", "out"),
                  0);
    assert_contains(fixture_read(*state, "out/sweep.json"), "\"width\": 640,\n      \"height\": 360,");
}

static void values_stay_text_in_the_csv_and_the_page(void **state) {
    fixture_write(*state, "room.scene.yaml", SCENE);
    assert_status(RUN_TESSERA(*state, "sweep", "room.scene.yaml", "--size", "12x8", "--set", "ao.method=none",
                              "--vary", "objects.0.name==A1&<i>", "--out", "out"),
                  0);
    assert_contains(fixture_read(*state, "out/sweep.csv"), "recommended\n\"'=A1&<i>\",0.");
    assert_contains(fixture_read(*state, "out/index.html"), ">objects.0.name==A1&amp;&lt;i&gt;<");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(by_default_it_tries_every_preset_and_the_classic_method),
        FIXTURE_TEST(a_scene_with_no_size_is_swept_at_640x360),
        FIXTURE_TEST(values_stay_text_in_the_csv_and_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
