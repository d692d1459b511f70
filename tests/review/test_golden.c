#include "support/testing.h"

#include "tessera/review.h"

#include <stdio.h>
#include <unistd.h>

#define SMALL "image: {width: 16, height: 12}\nao: {method: none}\nobjects: [{shape: box}]\n"

typedef struct outcomes {
    char lines[2048]; // "OUTCOME NAME" for each check, then "orphan PATH" for each orphan
    char messages[4096];
} outcomes;

static outcomes run_paths(fixture *test, const char *const *paths, size_t count, tsr_test_options options) {
    assert_int_equal(chdir(test->folder), 0);
    tsr_report *report = tsr_test(test->context, paths, count, &options, &test->error);
    assert_ok(report, test->error);
    outcomes found = {0};
    FILE *lines = fmemopen(found.lines, sizeof found.lines, "w");
    FILE *messages = fmemopen(found.messages, sizeof found.messages, "w");
    const tsr_check *check = NULL;
    for (size_t index = 0; (check = tsr_report_check(report, index)); index++) {
        fprintf(lines, "%s %s\n", tsr_outcome_name(check->outcome), check->name);
        fprintf(messages, "%s\n", check->message);
    }
    for (size_t index = 0; tsr_report_orphan(report, index); index++) {
        fprintf(lines, "orphan %s\n", tsr_report_orphan(report, index));
    }
    fclose(lines);
    fclose(messages);
    tsr_report_free(report);
    return found;
}

static outcomes run(fixture *test, tsr_test_options options) {
    return run_paths(test, (const char *[]){"."}, 1, options);
}

static outcomes check(fixture *test) {
    tsr_test_options options = tsr_default_test_options();
    options.out_folder = "out";
    return run(test, options);
}

static outcomes update(fixture *test) {
    tsr_test_options options = tsr_default_test_options();
    options.update = true;
    return run(test, options);
}

static void assert_lines(outcomes found, const char *expected) {
    assert_string_equal(found.lines, expected);
}

static void assert_message(outcomes found, const char *part) {
    assert_contains(found.messages, part);
}

// Changes the top left pixel by two levels.
static void spoil(fixture *test, const char *path, int revision) {
    tsr_image *golden = tsr_image_read(path, &test->error);
    assert_ok(golden, test->error);
    *(uint8_t *)golden->pixels ^= 2;
    golden->pixel_revision = revision;
    assert_ok(tsr_image_write(golden, path, &test->error), test->error);
    tsr_image_free(golden);
}

static void cases_and_layers_have_goldens_of_their_own(void **state) {
    fixture_write(*state, "a/plain.scene.yml", SMALL);
    fixture_write(*state, "a/room.scene.yaml",
                  SMALL "test: {cases: {day: {}, night: {set: {image.exposure: -2}, aov: [depth]}}}");
    assert_lines(update(*state), "created a/plain.scene.yml\n"
                                 "created a/room.scene.yaml:day\n"
                                 "created a/room.scene.yaml:night\n"
                                 "created a/room.scene.yaml:night.depth\n");
    assert_int_equal(access("a/golden/plain.png", F_OK), 0);
    assert_int_equal(access("a/golden/room/night.depth.png", F_OK), 0);

    assert_int_equal(rename("a/golden/room/day.png", "a/golden/room/night.png"), 0);
    assert_lines(check(*state), "passed a/plain.scene.yml\n"
                                "missing a/room.scene.yaml:day\n"
                                "failed a/room.scene.yaml:night\n"
                                "passed a/room.scene.yaml:night.depth\n");
}

static void a_failure_leaves_its_images_until_it_passes(void **state) {
    fixture_write(*state, "room.scene.yaml", SMALL);
    update(*state);
    spoil(*state, "golden/room.png", TSR_PIXEL_REVISION);
    assert_message(check(*state), "1 pixel changed (0.521%) within 1x1 at (0, 0); largest difference 2/255");
    assert_int_equal(access("out/room.diff.png", F_OK), 0);

    assert_int_equal(rename("out/room.actual.png", "golden/room.png"), 0);
    assert_lines(check(*state), "passed room.scene.yaml\n");
    assert_int_not_equal(access("out/room.diff.png", F_OK), 0);
}

static void a_failure_names_another_pixel_revision(void **state) {
    fixture_write(*state, "room.scene.yaml", SMALL);
    update(*state);
    spoil(*state, "golden/room.png", 77);
    assert_message(check(*state), "the golden came from pixel revision 77");
}

static void an_update_reports_what_changed_and_replaces_unreadable_goldens(void **state) {
    fixture_write(*state, "a.scene.yaml", SMALL);
    fixture_write(*state, "b.scene.yaml", SMALL);
    update(*state);
    spoil(*state, "golden/a.png", TSR_PIXEL_REVISION);
    fixture_write(*state, "golden/b.png", "not a picture");
    assert_lines(check(*state), "failed a.scene.yaml\nerror b.scene.yaml\n");
    const outcomes updated = update(*state);
    assert_lines(updated, "updated a.scene.yaml\nupdated b.scene.yaml\n");
    assert_message(updated, "1 pixel changed");
    assert_lines(check(*state), "passed a.scene.yaml\npassed b.scene.yaml\n");
}

static void scenes_set_tolerances_and_options_replace_them(void **state) {
    fixture_write(*state, "delta.scene.yaml", SMALL "test: {max_delta: 2}");
    fixture_write(*state, "ignore.scene.yaml", SMALL "test: {ignore: [{width: 1, height: 1}]}");
    fixture_write(*state, "share.scene.yaml", SMALL "test: {max_pixels: 1%}");
    update(*state);
    spoil(*state, "golden/delta.png", 1);
    spoil(*state, "golden/ignore.png", 1);
    spoil(*state, "golden/share.png", 1);
    assert_lines(check(*state),
                 "passed delta.scene.yaml\npassed ignore.scene.yaml\npassed share.scene.yaml\n");

    tsr_test_options options = tsr_default_test_options();
    options.tolerance.max_delta = options.tolerance.max_pixels = 0;
    assert_lines(run(*state, options),
                 "failed delta.scene.yaml\npassed ignore.scene.yaml\nfailed share.scene.yaml\n");
}

static void orphans_are_the_goldens_that_no_scene_could_own(void **state) {
    fixture_write(*state, "broken.scene.yaml", "objects: 3");
    fixture_write(*state, "room.scene.yaml", SMALL "test: {cases: {day: {}}}");
    const char *files[] = {"golden/broken/x.png", "golden/gone.png", "golden/room/old.png",
                           "textures/wall.png"};
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        fixture_write(*state, files[index], "");
    }
    assert_lines(update(*state), "error broken.scene.yaml\ncreated room.scene.yaml:day\n"
                                 "orphan golden/gone.png\norphan golden/room/old.png\n");

    tsr_test_options options = tsr_default_test_options();
    options.filter = "bro*";
    assert_lines(run(*state, options), "error broken.scene.yaml\norphan golden/gone.png\n");
}

static void shards_split_the_scenes_that_pass_the_filter(void **state) {
    const char *files[] = {"a1.scene.yaml", "b.scene.yaml", "c1.scene.yaml", "d/1.scene.yaml"};
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        fixture_write(*state, files[index], SMALL);
    }
    tsr_test_options options = tsr_default_test_options();
    options.filter = "1";
    options.shard_count = 2;
    assert_lines(run(*state, options), "missing a1.scene.yaml\nmissing d/1.scene.yaml\n");
    options.shard = 2;
    assert_lines(run(*state, options), "missing c1.scene.yaml\n");
    options.shard = options.shard_count = 4;
    assert_lines(run(*state, options), "");
}

static void no_golden_has_two_owners(void **state) {
    fixture_write(*state, "room.scene.yaml", SMALL);
    fixture_write(*state, "room.scene.yml", SMALL);
    fixture_write(*state, "sky.scene.yaml", SMALL "test: {cases: {day: {aov: [id]}, day.id: {}}}");
    const outcomes found = update(*state);
    assert_contains(found.lines, "error room.scene.yaml\nerror room.scene.yml\n");
    assert_contains(found.lines, "error sky.scene.yaml");
    assert_message(found, "would own the same golden, golden/room.png");
    assert_int_not_equal(access("golden/room.png", F_OK), 0);
}

static void a_scene_reached_twice_runs_once(void **state) {
    fixture_write(*state, "a/room.scene.yaml", SMALL);
    assert_int_equal(symlink(".", fixture_path(*state, "a/loop")), 0);
    const char *paths[] = {"a/", "a/room.scene.yaml", "a/../a"};
    assert_lines(run_paths(*state, paths, COUNT_OF(paths), tsr_default_test_options()),
                 "missing a/../a/room.scene.yaml\n");
}

static void images_stay_inside_the_out_folder(void **state) {
    fixture_write(*state, "a/room.scene.yaml", SMALL);
    tsr_test_options options = tsr_default_test_options();
    options.out_folder = "out";
    run_paths(*state, (const char *[]){"a/../a"}, 1, options);
    assert_int_equal(access("out/a/__/a/room.actual.png", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(cases_and_layers_have_goldens_of_their_own),
        FIXTURE_TEST(a_failure_leaves_its_images_until_it_passes),
        FIXTURE_TEST(a_failure_names_another_pixel_revision),
        FIXTURE_TEST(an_update_reports_what_changed_and_replaces_unreadable_goldens),
        FIXTURE_TEST(scenes_set_tolerances_and_options_replace_them),
        FIXTURE_TEST(orphans_are_the_goldens_that_no_scene_could_own),
        FIXTURE_TEST(shards_split_the_scenes_that_pass_the_filter),
        FIXTURE_TEST(no_golden_has_two_owners),
        FIXTURE_TEST(a_scene_reached_twice_runs_once),
        FIXTURE_TEST(images_stay_inside_the_out_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
