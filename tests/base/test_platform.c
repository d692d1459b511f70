#include "base/platform/process.h"
#include "support/rendering.h"

#include <string.h>

enum { MORE_THAN_A_PIPE_HOLDS = 1 << 20 };

static process_result run_shell(fixture *test, const char *script, file_contents input) {
    process_result result;
    assert_ok(process_run((const char *[]){"/bin/sh", "-c", script, NULL}, input, &result, &test->error),
              test->error);
    return result;
}

static file_contents long_input(fixture *test) {
    char *bytes = ARENA_NEW(&test->memory, char, MORE_THAN_A_PIPE_HOLDS, &test->error);
    assert_ok(bytes, test->error);
    return (file_contents){memset(bytes, 'x', MORE_THAN_A_PIPE_HOLDS), MORE_THAN_A_PIPE_HOLDS};
}

static void a_child_may_write_while_it_still_reads(void **state) {
    const file_contents input = long_input(*state);
    process_result result = run_shell(*state, "cat", input);
    assert_int_equal(result.output.count, input.size);
    assert_memory_equal(result.output.items, input.bytes, input.size);
    ARRAY_FREE(result.output);
}

static void each_way_to_end_is_told_apart_though_the_input_is_unread(void **state) {
    const struct {
        const char *script;
        process_ending ending;
        int status;
    } trials[] = {{"exit 3", PROCESS_EXITED, 3},
                  {"kill -ALRM $$", PROCESS_TIMED_OUT, 0},
                  {"kill -TERM $$", PROCESS_CRASHED, 0}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        process_result result = run_shell(*state, trials[i].script, long_input(*state));
        assert_int_equal(result.ending, trials[i].ending);
        assert_int_equal(result.status, trials[i].status);
        ARRAY_FREE(result.output);
    }
}

static void the_sources_hold_what_was_added_and_no_more(void **state) {
    fixture *test = *state;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 60; i++) {
            const char *path = fixture_write(test, fixture_format(test, "%d", i), "");
            assert_int_equal(tsr_context_has_read(test->context, path), pass == 1 && i % 2 == 0);
            assert_true(i % 2 == 1 || sources_add(test->context->sources, path, &test->error));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_child_may_write_while_it_still_reads),
        FIXTURE_TEST(each_way_to_end_is_told_apart_though_the_input_is_unread),
        FIXTURE_TEST(the_sources_hold_what_was_added_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
