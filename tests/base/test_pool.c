#include "support/testing.h"

#include <pthread.h>

enum { TASKS = 500, THREADS = 5 };

typedef struct tally {
    pool *workers;
    atomic_int runs[TASKS];
    atomic_int occupants[THREADS];
    atomic_bool misplaced;
    pthread_t caller;
} tally;

static void count_run(void *job, size_t index, int worker) {
    tally *seen = job;
    const bool is_caller = pthread_equal(pthread_self(), seen->caller);
    if (++seen->occupants[worker] != 1 || is_caller != (worker == 0)) {
        seen->misplaced = true;
    }
    seen->runs[index]++;
    seen->occupants[worker]--;
}

static pool *five_threads(fixture *test) {
    fixture_restart(test, THREADS, ISA_BASELINE);
    return test->context->workers;
}

static void assert_runs(tally *seen, int expected) {
    assert_false(seen->misplaced);
    for (size_t i = 0; i < TASKS; i++) {
        assert_int_equal(seen->runs[i], expected);
    }
}

static void each_task_runs_once_with_a_worker_number_to_itself(void **state) {
    pool *workers = five_threads(*state);
    tally seen = {.caller = pthread_self()};
    pool_run(workers, 0, count_run, &seen);
    for (int batch = 0; batch < 20; batch++) {
        pool_run(workers, TASKS, count_run, &seen);
    }
    assert_runs(&seen, 20);
}

static void run_all_again(void *job, size_t index, int worker) {
    (void)index, (void)worker;
    pool_run(((tally *)job)->workers, TASKS, count_run, job);
}

static void a_task_may_run_tasks(void **state) {
    tally seen = {.workers = five_threads(*state), .caller = pthread_self()};
    pool_run(seen.workers, 12, run_all_again, &seen);
    assert_runs(&seen, 12);
}

typedef struct rendezvous {
    pool *workers;
    pthread_mutex_t lock;
    pthread_cond_t arrival;
    size_t starter; // the outer task that runs tasks
    int arrived;
} rendezvous;

// Ends only if every thread of the pool takes one.
static void wait_for_all(void *job, size_t index, int worker) {
    (void)index, (void)worker;
    rendezvous *place = job;
    pthread_mutex_lock(&place->lock);
    place->arrived++;
    pthread_cond_broadcast(&place->arrival);
    while (place->arrived < THREADS) {
        pthread_cond_wait(&place->arrival, &place->lock);
    }
    pthread_mutex_unlock(&place->lock);
}

static void start_rendezvous(void *job, size_t index, int worker) {
    (void)worker;
    rendezvous *place = job;
    if (index == place->starter) {
        pool_run(place->workers, THREADS, wait_for_all, place);
    }
}

static void every_thread_shares_the_tasks_of_a_task(void **state) {
    pool *workers = five_threads(*state);
    for (size_t starter = 0; starter < TASKS; starter += 25) {
        rendezvous place = {workers, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, starter, 0};
        pool_run(workers, TASKS, start_rendezvous, &place);
        assert_int_equal(place.arrived, THREADS);
    }
}

static bool fail_from_100(void *job, size_t index, int worker, tsr_error *error) {
    count_run(job, index, worker);
    return index < 100 || FAIL(error, "task %zu", index);
}

static void the_first_failure_is_reported_and_ends_the_batch(void **state) {
    fixture *test = *state;
    pool *workers = five_threads(test);
    for (int batch = 0; batch < 20; batch++) {
        tally seen = {.caller = pthread_self()};
        assert_false(pool_try(workers, TASKS, fail_from_100, &seen, &test->error));
        assert_string_equal(test->error.message, "task 100");
        assert_int_equal(seen.runs[99], 1);
        assert_int_equal(seen.runs[100 + THREADS], 0);
    }
}

static void count_range(void *job, size_t first, size_t end) {
    tally *seen = job;
    if (first % 64 != 0 || end - first > 64) {
        seen->misplaced = true;
    }
    for (size_t i = first; i < end; i++) {
        seen->runs[i]++;
    }
}

static void ranges_cover_each_item_once(void **state) {
    tally seen = {.caller = pthread_self()};
    pool_run_ranges(five_threads(*state), TASKS, 64, count_range, &seen);
    assert_runs(&seen, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_task_runs_once_with_a_worker_number_to_itself),
        FIXTURE_TEST(a_task_may_run_tasks),
        FIXTURE_TEST(every_thread_shares_the_tasks_of_a_task),
        FIXTURE_TEST(the_first_failure_is_reported_and_ends_the_batch),
        FIXTURE_TEST(ranges_cover_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
