#include "support/command.h"

#include "tessera/image.h"

#include <jansson.h>
#include <string.h>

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
    assert_contains(fixture_read(*state, "out/index.html"), ">=A1&amp;&lt;i&gt;<");
}

static double figure(const json_t *rows, size_t index, const char *name) {
    return json_real_value(json_object_get(json_array_get(rows, index), name));
}

#define SMALL_SWEEP "sweep", "room.scene.yaml", "--size", "12x8", "--vary", "ao.method=none"

// A white image is what no AO gives, so it must score as that row does.
static void an_outside_image_is_scored_as_a_row_is(void **state) {
    fixture *test = *state;
    fixture_write(test, "room.scene.yaml", SCENE);
    uint8_t white[12 * 8 * 3];
    memset(white, 255, sizeof white);
    assert_ok(tsr_image_write(&(tsr_image){12, 8, 3, TSR_UINT8, .pixels = white},
                              fixture_path(test, "a=b.png"), &test->error),
              test->error);
    assert_status(RUN_TESSERA(test, SMALL_SWEEP, "--out", "first"), 0);
    assert_status(RUN_TESSERA(test, SMALL_SWEEP, "--against", "flat=a=b.png", "--against",
                              "truth=first/reference.ao.pfm", "--target-error", "0"),
                  0);

    json_t *rows = read_rows(test, "room-sweep/sweep.json");
    assert_true(figure(rows, 0, "mae") > 0.01);
    assert_near(figure(rows, 1, "mae"), figure(rows, 0, "mae"), 0);
    assert_near(figure(rows, 1, "p95"), figure(rows, 0, "p95"), 0);
    const char *name = NULL;
    double mae = 1;
    int recommended = true;
    assert_int_equal(json_unpack(json_array_get(rows, 2), "{s{ss!} sf sn sn sb}", "settings", "against",
                                 &name, "mae", &mae, "flip", "ao_ms", "recommended", &recommended),
                     0);
    assert_true(strcmp(name, "truth") == 0 && mae == 0 && !recommended);
    json_decref(rows);
    assert_contains(fixture_read(test, "room-sweep/sweep.csv"), "\n,truth,0,0,,,,,false,false\n");

    const command_result result =
        RUN_TESSERA(test, SMALL_SWEEP, "--size", "16x8", "--against", "flat=a=b.png");
    assert_status(result, 2);
    assert_contains(result.errors, "a=b.png: is 12x8, but the sweep is 16x8; give --size 12x8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(by_default_it_tries_every_preset_and_the_classic_method),
        FIXTURE_TEST(a_scene_with_no_size_is_swept_at_640x360),
        FIXTURE_TEST(an_outside_image_is_scored_as_a_row_is),
        FIXTURE_TEST(values_stay_text_in_the_csv_and_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
