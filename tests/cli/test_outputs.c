// Outputs lose nothing: not earlier lines, permissions, reports or a long render.
#include "support/command.h"
#include "support/rendering.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCENE "image: {width: 4, height: 4}\nao: {method: none}\nobjects: [{shape: box}]\n"

// In the scratch folder.
static int run_shell(fixture *test, const char *line) {
    setenv("FOLDER", test->folder, 1);
    return WEXITSTATUS(system(fixture_format(test, "cd \"$FOLDER\" && %s", line))); // NOLINT(cert-env33-c)
}

static void a_descriptor_is_written_through(void **state) {
    static const char *const NAMES[] = {"/dev/fd/1",      "/dev/stdout", "/proc/self/fd/1",
                                        "/dev/fd/3 3>&1", "link",        "log"};
    fixture *test = *state;
    fixture_write(test, "a.yaml", SCENE);
    assert_int_equal(symlink("/dev/stdout", fixture_path(test, "link")), 0);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *line = fixture_format(
            test, "{ echo before; \"$TESSERA\" info a.yaml --json %s; echo after; } >log", NAMES[i]);
        assert_int_equal(run_shell(test, line), 0);
        const char *log = fixture_read(test, "log");
        assert_int_equal(strncmp(log, "before\n", strlen("before\n")), 0);
        assert_contains(log, "\"triangles\"");
        assert_string_equal(log + strlen(log) - strlen("after\n"), "after\n");
    }
}

static void a_replaced_file_keeps_its_permissions_and_its_link(void **state) {
    fixture *test = *state;
    for (mode_t mode = 0600; mode <= 0666; mode += 066) {
        assert_int_equal(chmod(fixture_write(test, "file", "earlier"), mode), 0);
        struct stat status;
        assert_int_equal(stat(fixture_write(test, "file", "later"), &status), 0);
        assert_int_equal(status.st_mode & 0777, mode);
    }
    assert_int_equal(symlink("new", fixture_path(test, "link")), 0);
    fixture_write(test, "link", "later");
    assert_string_equal(fixture_read(test, "new"), "later");
}

static void an_unwritable_output_is_found_before_anything_is_rendered(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", SCENE);
    fixture_write(test, "f02.png/file", "");
    const command_result results[] = {
        RUN_TESSERA(test, "render", "a.scene.yaml", "--frames", "0-3", "-o", "f##.png"),
        RUN_TESSERA(test, "render", "a.scene.yaml", "--frames", "0-1", "-o", "f##.png", "--stats",
                    "a.scene.yaml/s.json"),
        RUN_TESSERA(test, "render", "a.scene.yaml", "--frames", "0-999999999", "-o", "/proc/new/a.apng"),
        RUN_TESSERA(test, "test", ".", "--update", "--junit", "/dev/fd/999"),
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        assert_status(results[i], 2);
        assert_contains(results[i].errors, "cannot write");
    }
    assert_false(fixture_has_file(test, "f00.png") || fixture_has_file(test, "golden/a.png"));
    assert_ok(tsr_check_writable(fixture_path(test, "new/deep/file"), &test->error), test->error);
    assert_false(fixture_has_file(test, "new"));
}

static void reports_are_written_though_nobody_reads_the_results(void **state) {
    fixture *test = *state;
    fixture_write(test, "a.scene.yaml", SCENE);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(run_shell(test, fixture_format(test, "\"$TESSERA\" test . --json r.json >&%d", ends[1])),
                     1);
    close(ends[1]);
    assert_contains(fixture_read(test, "r.json"), "missing");
}

static void hashes_in_an_inputs_name_or_a_folder_are_no_frame_number(void **state) {
    fixture *test = *state;
    fixture_write(test, "take##2.yaml", SCENE);
    assert_status(RUN_TESSERA(test, "render", "take##2.yaml"), 0);
    assert_status(RUN_TESSERA(test, "render", "take##2.yaml", "-o", "a##/b.png"), 0);
    assert_status(RUN_TESSERA(test, "render", "take##2.yaml", "--frames", "7", "-o", "a##/b##.png"), 0);
    assert_true(fixture_has_file(test, "take##2.png") && fixture_has_file(test, "a##/b.png") &&
                fixture_has_file(test, "a##/b07.png"));
    assert_status(RUN_TESSERA(test, "render", "take##2.yaml", "--frames", "0-1", "-o", "a##/b.png"), 0);
    assert_true(fixture_has_file(test, "a01/b.png")); // several frames, and no other place for their number
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_descriptor_is_written_through),
        FIXTURE_TEST(a_replaced_file_keeps_its_permissions_and_its_link),
        FIXTURE_TEST(an_unwritable_output_is_found_before_anything_is_rendered),
        FIXTURE_TEST(reports_are_written_though_nobody_reads_the_results),
        FIXTURE_TEST(hashes_in_an_inputs_name_or_a_folder_are_no_frame_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
