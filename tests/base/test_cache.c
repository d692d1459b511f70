// What the cache keeps, and what it drops.
#include "support/testing.h"

enum { ENTRY_BYTES = 100000 };

// Returns whether the entry had to be made.
static bool use(cache *store, arena *holder, uint64_t number, bool transient) {
    tsr_error error;
    cache_entry *entry = cache_open(store, holder, (cache_key){"test", number}, &error);
    assert_ok(entry, error);
    const bool missing = entry->value == NULL;
    if (missing) {
        entry->value = arena_allocate(&entry->memory, 1, ENTRY_BYTES, &error);
        entry->transient = transient;
    }
    return missing;
}

static bool render_with(cache *store, uint64_t number, bool transient) {
    arena frame = {0};
    const bool missing = use(store, &frame, number, transient);
    arena_free(&frame);
    cache_end_call(store, CACHE_RENDER);
    return missing;
}

static bool has(const cache *store, uint64_t number) {
    return cache_peek(store, (cache_key){"test", number}) != NULL;
}

static void the_least_recently_used_go_first(void **state) {
    (void)state;
    cache store = {.budget = 3 * ENTRY_BYTES + ENTRY_BYTES / 2};
    for (uint64_t number = 0; number < 3; number++) {
        assert_true(render_with(&store, number, false));
    }
    assert_false(render_with(&store, 0, false));
    assert_true(render_with(&store, 3, false));
    assert_true(has(&store, 0) && !has(&store, 1) && has(&store, 2) && has(&store, 3));
    assert_null(cache_peek(&store, (cache_key){"other", 0}));
    cache_free(&store);
}

static void what_is_held_or_was_just_used_stays_past_the_budget(void **state) {
    (void)state;
    cache store = {.budget = 1};
    arena scene = {0};
    use(&store, &scene, 0, false);
    cache_end_call(&store, CACHE_LOAD);
    cache_end_call(&store, CACHE_LOAD);
    assert_true(render_with(&store, 1, false));
    assert_false(render_with(&store, 1, false));
    cache_trim(&store, 0);
    assert_true(has(&store, 0) && !has(&store, 1));
    arena_free(&scene);
    cache_trim(&store, 0);
    assert_int_equal(store.bytes, 0);
    cache_free(&store);
}

static void an_entry_holds_those_that_it_was_made_from(void **state) {
    fixture *test = *state;
    cache store = {.budget = UINT64_MAX};
    arena scene = {0};
    cache_entry *model = cache_open(&store, &scene, (cache_key){"model", 0}, &test->error);
    assert_ok(model, test->error);
    model->value = model;
    use(&store, &model->memory, 0, false);
    cache_trim(&store, 0);
    assert_true(has(&store, 0));
    arena_free(&scene);
    cache_trim(&store, 0);
    assert_int_equal(store.count, 0);
    cache_free(&store);
}

static void the_moments_of_a_sequence_do_not_pile_up(void **state) {
    (void)state;
    cache store = {.budget = UINT64_MAX};
    for (uint64_t frame = 0; frame < 100; frame++) {
        render_with(&store, frame, true);
    }
    assert_true(store.count == 1 && has(&store, 99));
    cache_free(&store);
}

// The sanitizers would see a use after free, or a leak.
static void a_holder_may_outlive_the_cache(void **state) {
    fixture *test = *state;
    cache store = {.budget = UINT64_MAX};
    for (uint64_t number = 0; number < 100; number++) {
        use(&store, &test->memory, number, false);
    }
    const char *first = cache_peek(&store, (cache_key){"test", 0});
    cache_free(&store);
    assert_int_equal(first[ENTRY_BYTES - 1], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_recently_used_go_first),
        cmocka_unit_test(what_is_held_or_was_just_used_stays_past_the_budget),
        FIXTURE_TEST(an_entry_holds_those_that_it_was_made_from),
        cmocka_unit_test(the_moments_of_a_sequence_do_not_pile_up),
        FIXTURE_TEST(a_holder_may_outlive_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
