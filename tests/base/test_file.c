#include "base/file.h"
#include "support/command.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void bytes_come_back_from_new_folders_with_a_nul_after_them(void **state) {
    fixture *test = *state;
    const char *path = fixture_write_bytes(test, "new/földer/data", "a\0b", 3);
    file_contents file;
    assert_ok(file_read(&test->memory, path, &file, &test->error), test->error);
    assert_int_equal(file.size, 3);
    assert_memory_equal(file.bytes, "a\0b", 4);
}

static void only_regular_files_are_read(void **state) {
    fixture *test = *state;
    assert_int_equal(mkfifo(fixture_path(test, "pipe"), 0600), 0);
    const char *const trials[][2] = {
        {"absent", "absent: No such file"}, {".", "is a folder"}, {"pipe", "pipe: is not a regular file"}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        file_contents file;
        assert_false(file_read(&test->memory, fixture_path(test, trials[i][0]), &file, &test->error));
        assert_contains(test->error.message, trials[i][1]);
    }
}

static void a_file_is_replaced_not_rewritten(void **state) {
    fixture *test = *state;
    assert_int_equal(link(fixture_write(test, "file", "earlier"), fixture_path(test, "held")), 0);
    fixture_write(test, "file", "later");
    assert_string_equal(fixture_read(test, "file"), "later");
    assert_string_equal(fixture_read(test, "held"), "earlier");
}

static void writing_goes_through_links_and_pipes(void **state) {
    fixture *test = *state;
    assert_int_equal(symlink(fixture_write(test, "target", "earlier"), fixture_path(test, "link")), 0);
    fixture_write(test, "link", "later");
    assert_string_equal(fixture_read(test, "target"), "later");

    assert_int_equal(mkfifo(fixture_path(test, "pipe"), 0600), 0);
    const int reader = open(fixture_path(test, "pipe"), O_RDONLY | O_NONBLOCK);
    fixture_write(test, "pipe", "sent");
    char received[8] = "";
    assert_int_equal(read(reader, received, sizeof received), 4);
    assert_string_equal(received, "sent");
    close(reader);
}

static void a_failed_write_names_the_file_and_the_cause(void **state) {
    fixture *test = *state;
    fixture_write(test, "file", "kept");
    assert_false(tsr_write_file(fixture_path(test, "file/below"), "", 0, &test->error));
    assert_contains(test->error.message, "file/below: cannot write: Not a directory");
    assert_string_equal(fixture_read(test, "file"), "kept");
}

static void names_are_taken_apart_and_joined(void **state) {
    fixture *test = *state;
    assert_string_equal(path_file_name("a/b/c.png"), "c.png");
    assert_string_equal(path_file_name("c.png"), "c.png");
    assert_true(path_has_extension("a/B.PnG", ".png"));
    assert_false(path_has_extension("png", ".png"));
    assert_string_equal(path_beside(&test->memory, "a/b.obj", "c/d.mtl", &test->error), "a/c/d.mtl");
    assert_string_equal(path_beside(&test->memory, "b.obj", "d.mtl", &test->error), "d.mtl");
    assert_string_equal(path_beside(&test->memory, "a/b.obj", "/d.mtl", &test->error), "/d.mtl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(bytes_come_back_from_new_folders_with_a_nul_after_them),
        FIXTURE_TEST(only_regular_files_are_read),
        FIXTURE_TEST(a_file_is_replaced_not_rewritten),
        FIXTURE_TEST(writing_goes_through_links_and_pipes),
        FIXTURE_TEST(a_failed_write_names_the_file_and_the_cause),
        FIXTURE_TEST(names_are_taken_apart_and_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
