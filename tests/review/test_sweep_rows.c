#include "support/testing.h"

#include "review/sweep/sweep.h"

static combinations combine(fixture *test, const char *const *varied, size_t count) {
    combinations made;
    assert_ok(combinations_make(&test->memory, varied, count, TSR_TRUTH_AO, &made, &test->error),
              test->error);
    return made;
}

static const char *refusal(fixture *test, const char *const *varied, size_t count) {
    combinations made;
    assert_false(combinations_make(&test->memory, varied, count, TSR_TRUTH_AO, &made, &test->error));
    return test->error.message;
}

static void several_keys_give_their_product(void **state) {
    const combinations made = combine(*state, (const char *[]){"a=1,2", "ab=x, y,z"}, 2);
    assert_int_equal(made.row_count, 6);
    assert_string_equal(made.rows[1].label, "a=1 ab=y");
    assert_string_equal(made.rows[5].label, "a=2 ab=z");
    assert_string_equal(row_value(&made.rows[3], "ab"), "x");
}

static void commas_in_brackets_and_quotes_do_not_split(void **state) {
    const combinations made =
        combine(*state, (const char *[]){"k=[1,[2,3]],{a: 1, b: ']'},\"x,y\",it's,o'clock"}, 1);
    const char *expected[] = {"[1,[2,3]]", "{a: 1, b: ']'}", "\"x,y\"", "it's", "o'clock"};
    assert_int_equal(made.row_count, COUNT_OF(expected));
    for (size_t row = 0; row < COUNT_OF(expected); row++) {
        assert_string_equal(row_value(&made.rows[row], "k"), expected[row]);
    }
}

static void malformed_and_oversized_lists_are_refused(void **state) {
    assert_contains(refusal(*state, (const char *[]){"ao.quality"}, 1), "write KEY=A,B,C");
    assert_contains(refusal(*state, (const char *[]){"k=1,"}, 1), "a value is empty");
    assert_contains(refusal(*state, (const char *[]){"k=1", "k=2"}, 2), "'k' is varied twice");
    assert_contains(
        refusal(*state, (const char *[]){"a=1,2,3,4,5,6,7", "b=1,2,3,4,5,6,7", "c=1,2,3,4,5,6"}, 3),
        "limit of 256 rows");
}

static void ranking_marks_the_unbeaten_and_the_cheapest_that_meets_the_target(void **state) {
    (void)state;
    tsr_sweep_row rows[] = {
        {.mae = 0.05, .ao_ms = 1, .render_ms = 1},
        {.mae = 0.02, .ao_ms = 1, .render_ms = 9},
        {.mae = 0.01, .ao_ms = 5, .render_ms = 1},
        {.mae = 0.001, .ao_ms = 50, .render_ms = 1},
    };
    sweep_rank(rows, COUNT_OF(rows), 0.02);
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        assert_int_equal(rows[row].unbeaten, row != 1);
        assert_int_equal(rows[row].recommended, row == 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(several_keys_give_their_product),
        FIXTURE_TEST(commas_in_brackets_and_quotes_do_not_split),
        FIXTURE_TEST(malformed_and_oversized_lists_are_refused),
        FIXTURE_TEST(ranking_marks_the_unbeaten_and_the_cheapest_that_meets_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
