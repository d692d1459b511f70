#include "support/command.h"
#include "support/rendering.h"

#include "load/formats/draft.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static command_result render_strictly(fixture *test, const char *allowed) {
    return RUN_TESSERA(test, "render", "part.obj", "--size", "8x8", "--strict", "--allow", allowed);
}

static void only_the_allowed_kind_passes_and_it_is_still_printed(void **state) {
    fixture_write(*state, "part.obj", "usemtl red\n" TRIANGLE);
    const command_result allowed = render_strictly(*state, "missing-material");
    assert_status(allowed, 0);
    assert_contains(allowed.errors, "is drawn grey [missing-material]\n");

    const command_result refused = render_strictly(*state, "missing-texture");
    assert_status(refused, 2);
    assert_contains(refused.errors, "[missing-material]\n");
}

static void an_unknown_code_is_refused_with_the_known_ones(void **state) {
    fixture_write(*state, "part.obj", TRIANGLE);
    const command_result result = render_strictly(*state, "missing");
    assert_status(result, 2);
    assert_contains(result.errors, "no warning has the code 'missing'; the codes are missing-texture, ");
}

static void a_flood_of_allowed_warnings_hides_no_other_kind(void **state) {
    const char *text = "";
    for (int index = 0; index < 2 * MODEL_MAX_WARNINGS; index++) {
        text = fixture_format(*state, "%sodd%d\n", text, index);
    }
    fixture_write(*state, "part.obj", fixture_format(*state, TRIANGLE "%s", text));
    assert_status(render_strictly(*state, "malformed-model"), 0);
    fixture_write(*state, "part.obj", fixture_format(*state, "%susemtl red\n" TRIANGLE, text));
    assert_status(render_strictly(*state, "malformed-model"), 2);
}

static void the_manual_lists_every_code(void **state) {
    fixture *test = *state;
    file_contents page;
    assert_ok(file_read(&test->memory, "docs/warnings.md", &page, &test->error), test->error);
    for (size_t index = 0; index < WARNING_KINDS; index++) {
        assert_contains(page.bytes, fixture_format(test, "\n| `%s` | ", tsr_warning_code(index)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(only_the_allowed_kind_passes_and_it_is_still_printed),
        FIXTURE_TEST(an_unknown_code_is_refused_with_the_known_ones),
        FIXTURE_TEST(a_flood_of_allowed_warnings_hides_no_other_kind),
        FIXTURE_TEST(the_manual_lists_every_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
