#include "support/scenes.h"

#include "base/cache_folder.h"
#include "image/image.h"
#include "review/sweep/sweep.h"

#include <string.h>

static const char SCENE[] = "image: {width: 24, height: 16, samples: 1}\n"
                            "camera: {position: [2, 1.5, 3], target: [0, 0.4, 0]}\n"
                            "lights: [{type: directional, direction: [-1, -2, -1], shadows: none}]\n"
                            "materials: {paint: {color: [1, 0, 0]}}\n"
                            "objects:\n"
                            "  - {shape: plane, size: [3, 3]}\n"
                            "  - {shape: box, translate: [0, 0.5, 0], material: paint}\n";

static tsr_sweep *sweep_over(fixture *test, const char *first, const char *second) {
    tsr_sweep_options options = tsr_default_sweep_options();
    options.varied = (const char *[]){first, second};
    options.varied_count = second ? 2 : 1;
    tsr_sweep *sweep =
        tsr_sweep_run(test->context, fixture_write(test, "test.scene.yaml", SCENE), &options, &test->error);
    assert_ok(sweep, test->error);
    return sweep;
}

static tsr_sweep *sweep_against_paths(fixture *test, const char *objects, const char *varied) {
    tsr_sweep_options options = tsr_default_sweep_options();
    options.truth = TSR_TRUTH_PATH;
    options.reference_samples = 128;
    options.varied = &varied;
    options.varied_count = 1;
    options.overrides = &objects;
    options.override_count = 1;
    const char *path =
        fixture_write(test, "sky.scene.yaml",
                      "image: {width: 12, height: 12}\n"
                      "camera: {position: [0, 0.5, 0.1], target: [0, 0, 0]}\n"
                      "ambient: {intensity: 1}\n"
                      "ao: {method: none}\n"
                      "lights: [{type: directional, direction: [0, -1, 0], intensity: 0.001}]\n"
                      "materials: {grey: {specular: 0}, red: {specular: 0, color: [1, 0, 0]}}\n");
    tsr_sweep *sweep = tsr_sweep_run(test->context, path, &options, &test->error);
    assert_ok(sweep, test->error);
    return sweep;
}

#define FLOOR "objects=[{shape: plane, size: 2, material: grey}"

// Under a sky of one colour a Lambertian floor shows its albedo, in both integrators. Beside a red wall only
// the path tracer sees it turn red.
static void against_paths_a_row_scores_the_light_that_it_misses(void **state) {
    fixture *test = *state;
    tsr_sweep *open = sweep_against_paths(test, FLOOR "]", "lights.0.shadows=none,traced");
    assert_int_equal(open->reference_count, 1);
    assert_true(open->table.rows[0].mae < 0.005 && open->table.rows[0].flip < 0.03);
    tsr_sweep_free(open);

    tsr_sweep *walled = sweep_against_paths(
        test, FLOOR ", {shape: box, size: [1, 9, 9], translate: [0.9, 0, 0], material: red}]",
        "image.integrator=raster,path");
    const tsr_sweep_row *rows = walled->table.rows;
    assert_int_equal(walled->reference_count, 1);
    assert_true(rows[0].mae > 0.08 && rows[1].mae > 0 && rows[1].mae < rows[0].mae / 4);
    assert_ok(tsr_sweep_write(walled, fixture_path(test, "out"), &test->error), test->error);
    tsr_sweep_free(walled);
}

static uint64_t key_with(fixture *test, const char *override) {
    tsr_scene *scene = fixture_scene_with(test, SCENE, override);
    uint64_t key = 0;
    assert_ok(reference_key(test->context, scene, (reference_method){TSR_TRUTH_AO, 0}, &key, &test->error),
              test->error);
    tsr_scene_free(scene);
    return key;
}

static void the_reference_scores_zero_and_fewer_rays_score_worse(void **state) {
    tsr_sweep *sweep = sweep_over(*state, "ao.method=traced", "ao.quality=draft,medium,ultra");
    const tsr_sweep_row *rows = sweep->table.rows;
    assert_true(rows[0].mae > rows[1].mae && rows[1].mae > 0 && rows[0].flip > 0);
    assert_true(rows[2].mae == 0 && rows[2].p95 == 0 && rows[2].flip == 0);
    assert_int_equal(sweep->reference_count, 1);
    tsr_sweep_free(sweep);
}

static void a_panorama_behind_a_transparent_background_leaves_no_alpha(void **state) {
    tsr_sweep *sweep =
        sweep_over(*state, "image.background=transparent", "environment={map: studio, background: true}");
    assert_int_equal(sweep->references[0].traced.color.channels, 3);
    assert_true(tsr_sweep_row_at(sweep, 0)->flip < 0.02);
    tsr_sweep_free(sweep);
}

// Without AO, a pixel's error is 1 - the reference.
static void errors_are_taken_over_the_pixels_that_show_a_surface(void **state) {
    tsr_sweep *sweep = sweep_over(*state, "ao.method=none", NULL);
    const traced_reference *reference = &sweep->references[0].traced;
    const tsr_sweep_row *row = tsr_sweep_row_at(sweep, 0);
    double sum = 0;
    int surfaces = 0;
    int below = 0;
    int at_most = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(&reference->ao); pixel++) {
        const double error = (double)(1 - image_value(&reference->ao, pixel, 0));
        if (reference->surface[pixel]) {
            sum += error;
            surfaces++;
            below += error < row->p95;
            at_most += error <= row->p95;
        }
    }
    assert_in_range(surfaces, 100, 24 * 16 - 24);
    assert_near(row->mae, sum / surfaces, 1e-9);
    assert_true(below < 0.95 * surfaces && at_most >= 0.95 * surfaces);
    tsr_sweep_free(sweep);
}

static void each_distinct_picture_has_one_reference(void **state) {
    tsr_sweep *sweep = sweep_over(*state, "ao.method=none,traced", "camera.fov=30,50");
    assert_int_equal(sweep->reference_count, 2);
    assert_int_equal(sweep->details[2].reference, 0);
    assert_int_equal(sweep->details[3].reference, 1);
    tsr_sweep_free(sweep);
}

static void the_key_follows_what_reaches_the_reference_and_nothing_else(void **state) {
    const char *reaching[] = {
        "image.width=25",
        "image.samples=4",
        "image.exposure=1",
        "image.background=#123456",
        "camera.fov=41",
        "ambient.intensity=1",
        "lights.0.intensity=9",
        "ao.distance=0.5",
        "ao.direct=1",
        "objects.1.scale=2",
        "materials.paint.roughness=0.1",
    };
    const char *idle[] = {"ao.quality=low", "ao.method=bunnell", "image.culling=false", "objects.0.name=x"};
    const uint64_t key = key_with(*state, NULL);
    for (size_t index = 0; index < COUNT_OF(reaching); index++) {
        assert_true(key_with(*state, reaching[index]) != key);
    }
    for (size_t index = 0; index < COUNT_OF(idle); index++) {
        assert_true(key_with(*state, idle[index]) == key);
    }
}

static double error_without_ao(fixture *test) {
    tsr_sweep *sweep = sweep_over(test, "ao.method=none", NULL);
    const double error = tsr_sweep_row_at(sweep, 0)->mae;
    tsr_sweep_free(sweep);
    return error;
}

static void a_cached_reference_is_used_unless_it_is_unsound(void **state) {
    fixture *test = *state;
    test->context->options.cache_folder = fixture_path(test, "cache");
    const double traced = error_without_ao(test);

    const cache_key key = {"reference", key_with(test, NULL)};
    file_contents entry;
    assert_true(cache_folder_read(test->context, &test->memory, key, &entry));
    char *black = arena_copy(&test->memory, entry.bytes, entry.size, 1, &test->error);
    memset(black + 3 * sizeof(int32_t), 0, sizeof(float) * 24 * 16); // past the size and the channels
    assert_ok(cache_folder_write(test->context, key, black, entry.size, &test->error), test->error);
    assert_near(error_without_ao(test), 1, 0);

    assert_ok(cache_folder_write(test->context, key, black, entry.size - 1, &test->error), test->error);
    assert_near(error_without_ao(test), traced, 0);
}

static void a_bad_last_row_fails_before_anything_is_traced(void **state) {
    fixture *test = *state;
    test->context->options.cache_folder = fixture_path(test, "cache");
    tsr_sweep_options options = tsr_default_sweep_options();
    options.varied = (const char *[]){"ao.quality=low,hihg"};
    options.varied_count = 1;
    assert_null(
        tsr_sweep_run(test->context, fixture_write(test, "test.scene.yaml", SCENE), &options, &test->error));
    assert_contains(test->error.message, "hihg");
    file_contents entry;
    assert_false(cache_folder_read(test->context, &test->memory,
                                   (cache_key){"reference", key_with(test, NULL)}, &entry));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_reference_scores_zero_and_fewer_rays_score_worse),
        FIXTURE_TEST(a_panorama_behind_a_transparent_background_leaves_no_alpha),
        FIXTURE_TEST(against_paths_a_row_scores_the_light_that_it_misses),
        FIXTURE_TEST(errors_are_taken_over_the_pixels_that_show_a_surface),
        FIXTURE_TEST(each_distinct_picture_has_one_reference),
        FIXTURE_TEST(the_key_follows_what_reaches_the_reference_and_nothing_else),
        FIXTURE_TEST(a_cached_reference_is_used_unless_it_is_unsound),
        FIXTURE_TEST(a_bad_last_row_fails_before_anything_is_traced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
