#include "support/command.h"

#include "tessera.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>

#define TURNING_BOX                                                                                          \
    "image: {width: 16, height: 12, fps: 2}\nao: {method: none}\n"                                           \
    "objects: [{shape: box, size: [2, 1, 0.5]}, {shape: sphere, translate: [1, 1, 0]}]\n"

// The number of frames is the first field of the chunk that follows the header.
static int frames_in(fixture *test, const char *name) {
    const char *control = fixture_contents(test, name).bytes + 37;
    assert_memory_equal(control, "acTL\0\0\0", 7);
    return control[7];
}

static void a_turntable_is_one_whole_turn_at_the_scenes_own_pace(void **state) {
    fixture_write(*state, "a.scene.yaml", TURNING_BOX);
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--turntable", "--aov", "id"), 0);
    assert_int_equal(frames_in(*state, "a.apng"), 10);
    assert_int_equal(frames_in(*state, "a.id.apng"), 10);

    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--turntable", "--set", "camera.turntable=2",
                              "-o", "##.png"),
                  0);
    assert_false(fixture_files_are_equal(*state, "00.png", "03.png"));
    assert_false(fixture_has_file(*state, "04.png"));
}

static void animations_that_only_begin_alike_never_pass_a_diff(void **state) {
    fixture_write(*state, "a.scene.yaml", TURNING_BOX);
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames=0-1", "-o", "a.apng"), 0);
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames=0-2", "-o", "b.apng"), 0);
    assert_status(RUN_TESSERA(*state, "diff", "a.apng", "a.apng"), 0);
    assert_contains(RUN_TESSERA(*state, "diff", "a.apng", "b.apng").errors, "past their first frame");
}

static void shards_write_the_files_of_a_single_run(void **state) {
    fixture_write(*state, "a.scene.yaml", TURNING_BOX "camera: {turntable: 5}");
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames", "3-6", "-o", "all/##.png"), 0);
    assert_status(
        RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames", "3-6", "-o", "##.png", "--shard", "1/3"),
        0);
    assert_true(fixture_files_are_equal(*state, "all/03.png", "03.png"));
    assert_true(fixture_files_are_equal(*state, "all/06.png", "06.png"));
    assert_false(fixture_has_file(*state, "04.png") || fixture_has_file(*state, "05.png"));

    assert_status(
        RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames", "3-6", "-o", "no/##.png", "--shard", "5/5"),
        0);
    assert_false(fixture_has_file(*state, "no"));
}

static void a_frame_is_skipped_only_if_all_its_files_are_there(void **state) {
    fixture_write(*state, "a.scene.yaml", TURNING_BOX);
    const char *kept[] = {"00.png", "00.id.png", "01.png", "02.id.png"};
    for (size_t index = 0; index < COUNT_OF(kept); index++) {
        fixture_write(*state, kept[index], "earlier");
    }
    fixture_write(*state, "02.png", "");
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames", "0-3", "-o", "##.png", "--aov",
                              "id", "--skip-existing"),
                  0);
    assert_string_equal(fixture_read(*state, "00.png"), "earlier");
    assert_true(fixture_files_are_equal(*state, "01.png", "03.png") &&
                fixture_files_are_equal(*state, "02.png", "03.png"));
}

static void standard_output_gets_the_frames_as_png_files_and_nothing_else(void **state) {
    fixture_write(*state, "a.scene.yaml", TURNING_BOX "camera: {turntable: 5}");
    assert_status(RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames", "0-1", "-o", "##.png"), 0);
    const command_result result = RUN_TESSERA(*state, "render", "a.scene.yaml", "--frames", "0-1", "-o", "-");
    const file_contents first = fixture_contents(*state, "00.png");
    const file_contents second = fixture_contents(*state, "01.png");
    assert_int_equal(result.output_size, first.size + second.size);
    assert_memory_equal(result.output, first.bytes, first.size);
    assert_memory_equal(result.output + first.size, second.bytes, second.size);
}

static void flags_that_cannot_work_together_are_refused(void **state) {
    static const char *const mistakes[][3] = {
        {"a.apng", "--shard=1/2", "needs a file for each frame"},
        {"##.apng", "--frames=0-1", "takes no ####"},
        {"a.png", "--turntable", "need ####"},
        {"a.mp4", "--turntable", "into ffmpeg"},
        {"##.png", "--shard=3/2", "I from 1 to N"},
        {"-", "--aov=ao", "--aov needs files"},
        {"-", "--stats=-", "--stats needs a file"},
        {"-", "--skip-existing", "needs files"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const command_result result =
            RUN_TESSERA(*state, "render", "unread.scene.yaml", "-o", mistakes[i][0], mistakes[i][1]);
        assert_status(result, 2);
        assert_contains(result.errors, mistakes[i][2]);
    }
}

static void an_interrupt_leaves_only_whole_frames(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", TURNING_BOX);
    const command_result result = interrupt_tessera(
        test, "out/000003.png",
        (const char *[]){"render", "a.scene.yaml", "--frames", "0-999999", "-o", "out/######.png", NULL});
    assert_status(result, 128 + SIGINT);
    struct dirent **entries = NULL;
    const int count = scandir(fixture_path(test, "out"), &entries, NULL, NULL);
    for (int index = 0; index < count; index++) {
        const char *name = arena_format(&test->memory, &test->error, "out/%s", entries[index]->d_name);
        assert_true(name[strlen(name) - 1] == '.' || fixture_files_are_equal(test, name, "out/000000.png"));
        free(entries[index]);
    }
    free(entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_turntable_is_one_whole_turn_at_the_scenes_own_pace),
        FIXTURE_TEST(animations_that_only_begin_alike_never_pass_a_diff),
        FIXTURE_TEST(shards_write_the_files_of_a_single_run),
        FIXTURE_TEST(a_frame_is_skipped_only_if_all_its_files_are_there),
        FIXTURE_TEST(standard_output_gets_the_frames_as_png_files_and_nothing_else),
        FIXTURE_TEST(flags_that_cannot_work_together_are_refused),
        FIXTURE_TEST(an_interrupt_leaves_only_whole_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
