#include "support/command.h"

#include <jansson.h>
#include <stdio.h>

#define SMALL "image: {width: 16, height: 12}\nao: {method: none}\n"
#define SWEEP                                                                                                \
    "sweep", "a.scene.yaml", "--vary=ao.method=none,traced", "--vary=camera.fov=30,40,50", "--size=8x6",     \
        "--samples=1", "--target-error=1"

// The document, but for the fields of the items in `list` that depend on the clock.
static json_t *without_times(fixture *test, const char *name, const char *list) {
    static const char *const timed[] = {"seconds", "ao_ms", "render_ms", "unbeaten", "recommended"};
    json_t *document = json_loads(fixture_read(test, name), 0, NULL);
    const json_t *items = json_object_get(document, list);
    assert_true(json_array_size(items) > 0);
    for (size_t index = 0; index < json_array_size(items) * COUNT_OF(timed); index++) {
        json_object_del(json_array_get(items, index / COUNT_OF(timed)), timed[index % COUNT_OF(timed)]);
    }
    return document;
}

static void assert_same_but_for_times(fixture *test, const char *first, const char *second,
                                      const char *list) {
    json_t *a = without_times(test, first, list);
    json_t *b = without_times(test, second, list);
    assert_true(json_equal(a, b));
    json_decref(a);
    json_decref(b);
}

// A failure with cases, a pass, a missing golden, a broken scene, and an orphan of each kind.
static void write_suite(fixture *test) {
    fixture_write(test, "s/a.scene.yaml",
                  SMALL "objects: [{shape: box}]\ntest: {cases: {z: {aov: [id]}, old: {}}}");
    fixture_write(test, "s/b.scene.yaml", SMALL "objects: [{shape: cone}]");
    assert_status(RUN_TESSERA(test, "test", "s", "--update"), 0);
    fixture_write(test, "s/a.scene.yaml",
                  SMALL "objects: [{shape: cone}]\ntest: {cases: {z: {aov: [id]}, y: {}}}");
    fixture_write(test, "s/c\xff.scene.yaml", SMALL "objects: [{shape: cone}]");
    fixture_write(test, "s/d.scene.yaml", "objects: 3");
    fixture_write(test, "s/golden/nobody.png", "");
}

static void merged_tests_are_those_of_a_single_run(void **state) {
    fixture *test = *state;
    write_suite(test);
    const command_result single = RUN_TESSERA(test, "test", "s", "--out", "out", "--json", "single.json");
    assert_contains(single.output, "1 error, 2 failed, 2 missing, 1 passed");
    assert_int_equal(rename(fixture_path(test, "out"), fixture_path(test, "single")), 0);
    RUN_TESSERA(test, "test", "s", "--shard", "1/2", "--out", "shards/x");
    RUN_TESSERA(test, "test", "s", "--shard", "2/2", "--out", "shards/a");

    const command_result merged =
        RUN_TESSERA(test, "merge", "shards", "--out", "out", "--json", "merged.json");
    assert_status(merged, 2);
    assert_string_equal(merged.output, single.output);
    assert_string_equal(merged.errors, single.errors);
    assert_true(fixture_files_are_equal(test, "out/index.html", "single/index.html"));
    assert_true(fixture_files_are_equal(test, "out/s/a/z.id.diff.png", "single/s/a/z.id.diff.png"));
    assert_same_but_for_times(test, "single.json", "merged.json", "results");
}

static void a_merged_sweep_has_the_rows_and_references_of_a_single_run(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", "lights: []\nobjects: [{shape: plane}, {shape: box, scale: 0.5}]");
    assert_status(RUN_TESSERA(test, SWEEP, "--out", "single", "--cache", "cache"), 0);
    assert_status(RUN_TESSERA(test, SWEEP, "--shard", "2/2", "--cache", "cache"), 0);
    assert_status(RUN_TESSERA(test, SWEEP, "--shard", "1/2", "--cache", "cache"), 0);
    const command_result merged = RUN_TESSERA(test, "merge", "a-sweep", "--out", "merged");
    assert_status(merged, 0);
    assert_contains(merged.output, "cheapest with a mean error of at most 1");
    assert_same_but_for_times(test, "single/sweep.json", "merged/sweep.json", "rows");
    assert_contains(fixture_read(test, "merged/index.html"), "reference-2-ao");

    assert_string_equal(RUN_TESSERA(test, SWEEP, "--shard", "1/2", "--skip-existing").output, "");
    assert_contains(RUN_TESSERA(test, SWEEP, "--shard", "7/7", "--out", "empty").output, "no rows");

    fixture_write(test, "a.scene.yaml", "lights: []\nobjects: [{shape: plane}, {shape: box, scale: 0.4}]");
    assert_status(RUN_TESSERA(test, SWEEP, "--shard", "1/2"), 0);
    assert_contains(RUN_TESSERA(test, "merge", "a-sweep").errors, "are of different runs");
}

static void assert_refused(fixture *test, const char *reason) {
    const command_result result = RUN_TESSERA(test, "merge", "shards", "--out", "out");
    assert_status(result, 2);
    assert_contains(result.errors, reason);
    assert_false(fixture_has_file(test, "out"));
}

static void anything_but_one_whole_run_is_refused(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", SMALL "objects: [{shape: box}]");
    fixture_write(test, "shards/notes.txt", "");
    assert_refused(test, "no shard (*.shard) in shards");
    RUN_TESSERA(test, "test", ".", "--shard", "2/3", "--out", "shards");
    assert_refused(test, "2 of the 3 shards are missing: 1,3");
    RUN_TESSERA(test, "test", ".", "--shard", "1/3", "--out", "shards");
    RUN_TESSERA(test, "test", ".", "--shard", "3/3", "--out", "shards", "--max-delta", "1");
    assert_refused(test, "are of different runs");

    const file_contents first = fixture_contents(test, "shards/1-of-3.shard");
    fixture_write_bytes(test, "shards/3-of-3.shard", first.bytes, first.size);
    assert_refused(test, "are both shard 1");
    fixture_write_bytes(test, "shards/3-of-3.shard", first.bytes, first.size - 1);
    assert_refused(test, "3-of-3.shard: the shard is damaged");
    fixture_write(test, "shards/3-of-3.shard", "text");
    assert_refused(test, "3-of-3.shard: is not a shard");

    // A shard that does not finish leaves no earlier result behind.
    assert_status(RUN_TESSERA(test, "test", "absent", "--shard", "3/3", "--out", "shards"), 2);
    assert_refused(test, "1 of the 3 shards is missing: 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(merged_tests_are_those_of_a_single_run),
        FIXTURE_TEST(a_merged_sweep_has_the_rows_and_references_of_a_single_run),
        FIXTURE_TEST(anything_but_one_whole_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
