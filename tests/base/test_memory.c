// Arenas and growing arrays.
#include "support/testing.h"

#include <string.h>

static void allocations_are_zeroed_aligned_and_can_be_read_past(void **state) {
    fixture *test = *state;
    static const char zeros[200 + ARENA_ALIGNMENT];
    for (size_t size = 0; size < 200; size++) {
        char *bytes = ARENA_NEW(&test->memory, char, size, &test->error);
        assert_ok(bytes, test->error);
        assert_int_equal((uintptr_t)bytes % ARENA_ALIGNMENT, 0);
        assert_memory_equal(bytes, zeros, size + ARENA_ALIGNMENT);
        memset(bytes, 1, size);
        arena_release(&test->memory, bytes);
    }
}

static void a_size_that_overflows_is_an_error(void **state) {
    fixture *test = *state;
    assert_null(arena_allocate(&test->memory, SIZE_MAX / 4 + 2, 4, &test->error));
    assert_contains(test->error.message, "out of memory");

    ARRAY(int) numbers = {0};
    assert_ok(ARRAY_PUSH(numbers, 7, &test->error), test->error);
    assert_false(ARRAY_RESERVE(numbers, SIZE_MAX / 4 + 2, &test->error));
    assert_int_equal(numbers.items[0], 7);
    ARRAY_FREE(numbers);
}

static void releasing_one_allocation_keeps_the_others(void **state) {
    fixture *test = *state;
    const char *first = arena_format(&test->memory, &test->error, "%s %d", "first", 1);
    const char *second = arena_format(&test->memory, &test->error, "second");
    const char *third = arena_copy(&test->memory, "third", 6, 1, &test->error);
    arena_release(&test->memory, second);
    arena_release(&test->memory, NULL);
    assert_string_equal(first, "first 1");
    assert_string_equal(third, "third");
}

static void an_array_keeps_its_items_as_it_grows(void **state) {
    fixture *test = *state;
    ARRAY(size_t) squares = {0};
    for (size_t i = 0; i < 1000; i++) {
        assert_ok(ARRAY_PUSH(squares, i * i, &test->error), test->error);
    }
    assert_int_equal(squares.count, 1000);
    for (size_t i = 0; i < squares.count; i++) {
        assert_int_equal(squares.items[i], i * i);
    }
    ARRAY_FREE(squares);
}

typedef struct mortal {
    int *deaths;
    int died_as;
} mortal;

static void die(void *value) {
    mortal *self = value;
    self->died_as = ++*self->deaths;
}

static void an_arena_releases_what_it_was_given_newest_first(void **state) {
    fixture *test = *state;
    int deaths = 0;
    mortal values[] = {{&deaths, 0}, {&deaths, 0}};
    arena memory = {0};
    assert_true(arena_defer(&memory, die, &values[0], &test->error));
    assert_true(arena_defer(&memory, die, &values[1], &test->error));
    assert_int_equal(deaths, 0);
    arena_free(&memory);
    assert_int_equal(values[1].died_as, 1);
    assert_int_equal(values[0].died_as, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(allocations_are_zeroed_aligned_and_can_be_read_past),
        FIXTURE_TEST(a_size_that_overflows_is_an_error),
        FIXTURE_TEST(releasing_one_allocation_keeps_the_others),
        FIXTURE_TEST(an_array_keeps_its_items_as_it_grows),
        FIXTURE_TEST(an_arena_releases_what_it_was_given_newest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
