// The thread pool. Work is split by data into numbered tasks, never by thread count, so that results cannot
// depend on it.
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/error.h"

typedef struct pool pool;

// `worker` is below pool_threads() and selects per-thread scratch; 0 is the thread that called.
typedef void pool_task(void *job, size_t index, int worker);
typedef bool pool_fallible_task(void *job, size_t index, int worker, tsr_error *error);
typedef void pool_range_task(void *job, size_t first, size_t end);

// `threads` counts the caller.
pool *pool_create(int threads, tsr_error *error);
void pool_free(pool *workers);
int pool_threads(const pool *workers);

// Runs tasks 0 to count - 1, starting them in order, and returns when all have ended. A task may run tasks of
// its own, which idle threads share. Without `workers`, the caller runs them all.
void pool_run(pool *workers, size_t count, pool_task *task, void *job);

// The same, but starts no task after a failure, and reports the failure with the lowest index.
bool pool_try(pool *workers, size_t count, pool_fallible_task *task, void *job, tsr_error *error);

// Covers items 0 to count - 1 with ranges that begin at multiples of `grain`.
void pool_run_ranges(pool *workers, size_t count, size_t grain, pool_range_task *task, void *job);

#endif
