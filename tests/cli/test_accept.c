// Deciding what to do about a change: one case at a time, goldens elsewhere, pruning and migrating.
#include "support/command.h"
#include "support/rendering.h"

#include "tessera/image.h"

#define BOX "image: {width: 40, height: 30}\nao: {method: none}\nobjects: [{shape: box}]\n"
#define CASES BOX "test: {cases: {day: {aov: [depth]}, night: {set: {image.exposure: -2}}}}\n"

static void bless(fixture *test, const char *name, const char *scene) {
    fixture_write(test, name, scene);
    assert_status(RUN_TESSERA(test, "test", name, "--update"), 0);
}

static int revision_of(fixture *test, const char *name) {
    tsr_image *golden = tsr_image_read(fixture_path(test, name), &test->error);
    assert_ok(golden, test->error);
    const int revision = golden->pixel_revision;
    tsr_image_free(golden);
    return revision;
}

// Flips `bits` in the first `count` bytes, and records another pixel revision.
static void age(fixture *test, const char *name, int revision, size_t count, uint8_t bits) {
    tsr_image *golden = tsr_image_read(fixture_path(test, name), &test->error);
    assert_ok(golden, test->error);
    golden->pixel_revision = revision;
    for (size_t index = 0; index < count; index++) {
        ((uint8_t *)golden->pixels)[index] ^= bits;
    }
    assert_ok(tsr_image_write(golden, fixture_path(test, name), &test->error), test->error);
    tsr_image_free(golden);
}

static void a_name_from_the_report_updates_that_case_or_layer_alone(void **state) {
    fixture_write(*state, "a:b.scene.yaml", CASES);
    command_result result = RUN_TESSERA(*state, "test", "a:b.scene.yaml:day.depth", "--update");
    assert_contains(result.output,
                    "created  a:b.scene.yaml:day.depth: wrote golden/a:b/day.depth.png\n1 created\n");
    result = RUN_TESSERA(*state, "test", "a:b.scene.yaml:day", "--update");
    assert_contains(result.output, "1 created, 1 passed\n");
    assert_false(fixture_has_file(*state, "golden/a:b/night.png"));

    result = RUN_TESSERA(*state, "test", "a:b.scene.yaml:night", "./a:b.scene.yaml:day.depth", "--prune");
    assert_contains(result.output, "1 missing, 1 passed\n");
    assert_true(fixture_has_file(*state, "golden/a:b/day.png"));
    assert_contains(RUN_TESSERA(*state, "test", "a:b.scene.yaml:night", ".").output, "1 missing, 2 passed\n");
}

static void an_unknown_case_is_an_error_that_lists_the_known_ones(void **state) {
    fixture_write(*state, "room.scene.yaml", CASES);
    const command_result result = RUN_TESSERA(*state, "test", "room.scene.yaml:night.depth", "--update");
    assert_status(result, 2);
    assert_contains(result.errors,
                    "room.scene.yaml: 'night.depth' names no case or layer of one; it has 'day', 'night'");
    assert_contains(RUN_TESSERA(*state, "test", "hall.scene.yaml:day").errors,
                    "hall.scene.yaml:day: No such file");
}

static void a_golden_folder_serves_however_a_scene_is_named(void **state) {
    fixture_write(*state, "scenes/deep/room.scene.yaml", CASES);
    assert_status(RUN_TESSERA(*state, "test", "scenes", "--golden", "kept", "--update"), 0);
    assert_true(fixture_has_file(*state, "kept/room/day.png"));
    assert_false(fixture_has_file(*state, "scenes/deep/golden"));
    assert_status(RUN_TESSERA(*state, "test", "scenes/deep/room.scene.yaml:day", "--golden", "kept/"), 0);

    fixture_write(*state, "scenes/room.scene.yaml", BOX);
    assert_contains(RUN_TESSERA(*state, "test", "scenes", "--golden", "kept", "--update").errors,
                    "would own the same golden");
    assert_contains(RUN_TESSERA(*state, "test", "scenes", "--golden", ".", "--prune").errors,
                    "goldens need a folder of their own");
}

static void an_update_can_still_fail(void **state) {
    fixture_write(*state, "room.scene.yaml", BOX);
    assert_status(RUN_TESSERA(*state, "test", ".", "--update", "--fail-on-change"), 1);
    assert_status(RUN_TESSERA(*state, "test", ".", "--update", "--fail-on-change"), 0);
}

static void pruning_deletes_orphans_but_not_a_broken_scenes_goldens(void **state) {
    bless(*state, "gone.yaml", CASES);
    bless(*state, "broken.scene.yaml", CASES);
    bless(*state, "room.scene.yaml", BOX);
    fixture_write(*state, "broken.scene.yaml", "objects: [");
    assert_contains(RUN_TESSERA(*state, "test", ".").output, "orphan   golden/gone/day.png");
    assert_true(fixture_has_file(*state, "golden/gone/day.png"));
    assert_contains(RUN_TESSERA(*state, "test", ".", "--prune").output, "deleted  golden/gone/day.png");
    assert_false(fixture_has_file(*state, "golden/gone"));
    assert_true(fixture_has_file(*state, "golden/broken/night.png") &&
                fixture_has_file(*state, "golden/room.png"));
}

static void a_migration_rewrites_only_small_changes_of_older_revisions(void **state) {
    enum { ALL = 40 * 30 * 3, NOW = TSR_PIXEL_REVISION };
    const struct {
        const char *name;
        size_t bytes;
        int revision;
        uint8_t bits;
        bool migrates;
    } goldens[] = {
        {"equal", 0, 1, 0, true},         {"faint", ALL / 2, 1, 1, true}, {"speck", 6, 1, 128, true},
        {"patch", 3 * 16, 1, 64, false},  {"tinted", ALL, 1, 16, false},  {"current", 1, NOW, 1, false},
        {"future", 1, NOW + 1, 1, false}, {"foreign", 1, 0, 1, false},
    };
    for (size_t index = 0; index < COUNT_OF(goldens); index++) {
        fixture_write(*state, fixture_format(*state, "%s.scene.yaml", goldens[index].name), BOX);
    }
    assert_status(RUN_TESSERA(*state, "test", ".", "--update"), 0);
    for (size_t index = 0; index < COUNT_OF(goldens); index++) {
        age(*state, fixture_format(*state, "golden/%s.png", goldens[index].name), goldens[index].revision,
            goldens[index].bytes, goldens[index].bits);
    }
    const command_result result = RUN_TESSERA(*state, "test", ".", "--migrate");
    assert_status(result, 1);
    assert_contains(result.output, "too large to migrate");
    for (size_t index = 0; index < COUNT_OF(goldens); index++) {
        const char *name = goldens[index].name;
        assert_contains(
            result.output,
            fixture_format(*state, "%s %s.", goldens[index].migrates ? "updated " : "failed  ", name));
        assert_int_equal(revision_of(*state, fixture_format(*state, "golden/%s.png", name)),
                         goldens[index].migrates ? NOW : goldens[index].revision);
    }
    assert_contains(RUN_TESSERA(*state, "test", ".").output, "5 failed, 3 passed");
    assert_status(RUN_TESSERA(*state, "test", ".", "--migrate", "--update"), 2);
}

static void the_summary_ranks_its_failures_and_offers_this_runs_flags(void **state) {
    bless(*state, "a.scene.yaml", BOX);
    bless(*state, "b `@x` <i>'.scene.yaml", BOX);
    age(*state, "golden/a.png", TSR_PIXEL_REVISION, 3, 1);
    age(*state, "golden/b `@x` <i>'.png", TSR_PIXEL_REVISION, 900, 64);
    assert_status(RUN_TESSERA(*state, "test", ".", "--markdown", "my pr.md", "--set", "objects.0.name=a b",
                              "--allow", "no-faces"),
                  1);
    const char *summary = fixture_read(*state, "my pr.md");
    assert_contains(
        summary, "### tessera test: 2 failed\n\n1. **failed** `` b `@x` <i>'.scene.yaml ``: 25% of pixels");
    assert_contains(summary, "](my%20pr-images/1.png)\n\n2. **failed** `a.scene.yaml`: ");
    assert_contains(summary, "tessera test 'b `@x` <i>'\\''.scene.yaml' \\\n  a.scene.yaml --update --set "
                             "'objects.0.name=a b' --allow no-faces\n");
    assert_true(fixture_has_file(*state, "my pr-images/2.png"));

    RUN_TESSERA(*state, "test", "a.scene.yaml", "--markdown", "my pr.md", "--image-url",
                "https://example.org/run (7)/");
    assert_contains(fixture_read(*state, "my pr.md"), "](https://example.org/run%20%287%29/1.png)");
    assert_false(fixture_has_file(*state, "my pr-images/2.png"));
}

static void merged_shards_give_the_summary_of_one_run(void **state) {
    bless(*state, "a.scene.yaml", BOX);
    fixture_write(*state, "b.scene.yaml", BOX);
    age(*state, "golden/a.png", 1, 300, 8);
    RUN_TESSERA(*state, "test", ".", "--markdown", "whole/pr.md");
    RUN_TESSERA(*state, "test", ".", "--shard", "1/2", "--out", "shards");
    RUN_TESSERA(*state, "test", ".", "--shard", "2/2", "--out", "shards");
    assert_status(RUN_TESSERA(*state, "merge", "shards", "--markdown", "merged/pr.md"), 1);
    assert_true(fixture_files_are_equal(*state, "whole/pr.md", "merged/pr.md"));
    assert_true(fixture_files_are_equal(*state, "whole/pr-images/1.png", "merged/pr-images/1.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_name_from_the_report_updates_that_case_or_layer_alone),
        FIXTURE_TEST(an_unknown_case_is_an_error_that_lists_the_known_ones),
        FIXTURE_TEST(a_golden_folder_serves_however_a_scene_is_named),
        FIXTURE_TEST(an_update_can_still_fail),
        FIXTURE_TEST(pruning_deletes_orphans_but_not_a_broken_scenes_goldens),
        FIXTURE_TEST(a_migration_rewrites_only_small_changes_of_older_revisions),
        FIXTURE_TEST(the_summary_ranks_its_failures_and_offers_this_runs_flags),
        FIXTURE_TEST(merged_shards_give_the_summary_of_one_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
