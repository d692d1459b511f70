#include "support/command.h"

#include "tessera/review.h"

#include <string.h>

// Black, but for the first pixel.
static void write_grey(fixture *test, const char *name, int width, int height, uint8_t first) {
    tsr_image *image = tsr_image_create(width, height, 1, TSR_UINT8, &test->error);
    assert_ok(image, test->error);
    *(uint8_t *)image->pixels = first;
    assert_ok(tsr_image_write(image, fixture_path(test, name), &test->error), test->error);
    tsr_image_free(image);
}

static void two_images_get_every_metric_and_a_heat_map(void **state) {
    write_grey(*state, "a.png", 10, 10, 0);
    write_grey(*state, "b.png", 10, 10, 255);
    assert_status(RUN_TESSERA(*state, "diff", "a.png", "a.png"), 0);
    const command_result result =
        RUN_TESSERA(*state, "diff", "a.png", "b.png", "-o", "heat.png", "--json", "r.json");
    assert_status(result, 1);
    assert_contains(result.output, "RMSE                0.1\n  PSNR                20.00 dB\n  SSIM");
    assert_contains(fixture_read(*state, "r.json"), "\"rmse\": 0.1,");
    assert_true(fixture_has_file(*state, "heat.png"));
}

static void tolerance_flags_are_read_strictly(void **state) {
    write_grey(*state, "a.png", 10, 10, 0);
    write_grey(*state, "b.png", 10, 10, 9);
    const struct {
        const char *flag;
        int status;
    } trials[] = {
        {"--max-delta=9", 0},   {"--max-delta=8", 1},     {"--max-delta=-1", 2},   {"--max-pixels=1", 0},
        {"--max-pixels=1%", 0}, {"--max-pixels=0.9%", 1}, {"--max-pixels=0.5", 2}, {"--max-pixels=101%", 2},
        {"--max-pixels=%", 2},  {"--max-flip=0.1", 0},    {"--max-flip=0", 1},     {"--max-flip=nan", 2},
    };
    for (size_t index = 0; index < COUNT_OF(trials); index++) {
        assert_status(RUN_TESSERA(*state, "diff", "a.png", "b.png", trials[index].flag),
                      trials[index].status);
    }
}

static void other_sizes_differ_and_unreadable_files_are_errors(void **state) {
    write_grey(*state, "a.png", 10, 10, 0);
    write_grey(*state, "b.png", 4, 3, 0);
    fixture_write(*state, "c.png", "text");
    const command_result result = RUN_TESSERA(*state, "diff", "a.png", "b.png");
    assert_status(result, 1);
    assert_contains(result.output, "10x10 and the image is 4x3");
    assert_status(RUN_TESSERA(*state, "diff", "a.png", "c.png"), 2);
    assert_status(RUN_TESSERA(*state, "diff", "a.png", "absent.png"), 2);
    assert_status(RUN_TESSERA(*state, "diff", "a.png", "."), 2);
}

static void the_heat_map_never_replaces_an_input(void **state) {
    write_grey(*state, "a.png", 2, 2, 0);
    assert_contains(RUN_TESSERA(*state, "diff", "a.png", "a.png", "-o", "./a.png").errors,
                    "is being compared");
}

static void folders_are_matched_by_the_paths_within_them(void **state) {
    const char *black[] = {"a/same.png", "b/same.png", "a/in/x.PNG", "a/old.png", "b/new.png"};
    for (size_t index = 0; index < COUNT_OF(black); index++) {
        write_grey(*state, black[index], 4, 4, 0);
    }
    write_grey(*state, "b/in/x.PNG", 4, 4, 1);
    fixture_write(*state, "a/notes.txt", "");
    const command_result result = RUN_TESSERA(*state, "diff", "a", "b/", "-o", "heat");
    assert_status(result, 1);
    assert_contains(result.output, "missing  old.png: only the reference folder has it");
    assert_contains(result.output, "1 failed, 2 missing, 1 passed");
    assert_true(fixture_has_file(*state, "heat/in/x.PNG.diff.png"));
    assert_false(fixture_has_file(*state, "heat/same.png.diff.png"));
}

static void wide_changes_in_very_large_images_get_flip_only_when_it_is_wanted(void **state) {
    fixture *test = *state;
    const int width = TSR_QUICK_DIFF_PIXELS / 1000 + 1;
    write_grey(test, "a.png", width, 1000, 0);
    write_grey(test, "b.png", width, 1000, 1);
    assert_contains(RUN_TESSERA(test, "diff", "a.png", "b.png").output, "; FLIP ");

    tsr_image *band = tsr_image_create(width, 1000, 1, TSR_UINT8, &test->error);
    assert_ok(band, test->error);
    memset(band->pixels, 1, (size_t)width * 130);
    assert_ok(tsr_image_write(band, fixture_path(test, "b.png"), &test->error), test->error);
    tsr_image_free(band);
    assert_contains(RUN_TESSERA(test, "diff", "a.png", "b.png").output, "--all-metrics computes them");
    assert_contains(RUN_TESSERA(test, "diff", "a.png", "b.png", "--all-metrics").output, "; FLIP ");
    assert_status(RUN_TESSERA(test, "diff", "a.png", "b.png", "--max-flip", "0.01"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(two_images_get_every_metric_and_a_heat_map),
        FIXTURE_TEST(tolerance_flags_are_read_strictly),
        FIXTURE_TEST(other_sizes_differ_and_unreadable_files_are_errors),
        FIXTURE_TEST(the_heat_map_never_replaces_an_input),
        FIXTURE_TEST(folders_are_matched_by_the_paths_within_them),
        FIXTURE_TEST(wide_changes_in_very_large_images_get_flip_only_when_it_is_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
