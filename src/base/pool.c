#include "base/pool.h"

#include "base/platform/thread.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct batch {
    pool_fallible_task *task;
    void *job;
    size_t count;
    atomic_size_t next;
    size_t failed_index; // under the pool's lock, like the error
    tsr_error *error;
} batch;

struct pool {
    os_mutex lock;
    os_condition posted, drained;
    batch *current; // NULL between batches
    int busy;       // helper threads inside the current batch
    bool closing;
    int thread_count;
    os_thread threads[]; // [0] is the caller's and stays unused
};

static int own_worker_number(const pool *workers) {
    for (int worker = 1; worker < workers->thread_count; worker++) {
        if (thread_is_current(workers->threads[worker])) {
            return worker;
        }
    }
    return 0;
}

static void drain(pool *workers, batch *work, int worker) {
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;) {
        tsr_error error;
        if (!work->task(work->job, index, worker, &error)) {
            atomic_store(&work->next, work->count);
            mutex_lock(&workers->lock);
            if (index < work->failed_index) {
                work->failed_index = index;
                *work->error = error;
            }
            mutex_unlock(&workers->lock);
        }
    }
}

static void *serve(void *argument) {
    pool *workers = argument;
    mutex_lock(&workers->lock);
    const int worker = own_worker_number(workers);
    while (!workers->closing) {
        batch *work = workers->current;
        if (!work || atomic_load(&work->next) >= work->count) {
            condition_wait(&workers->posted, &workers->lock);
            continue;
        }
        workers->busy++;
        mutex_unlock(&workers->lock);
        drain(workers, work, worker);
        mutex_lock(&workers->lock);
        if (--workers->busy == 0) {
            condition_broadcast(&workers->drained);
        }
    }
    mutex_unlock(&workers->lock);
    return NULL;
}

// Returns an errno value.
static int start_threads(pool *workers, int threads) {
    mutex_lock(&workers->lock);
    int status = 0;
    while (status == 0 && workers->thread_count < threads) {
        status = thread_start(&workers->threads[workers->thread_count], serve, workers);
        workers->thread_count += status == 0;
    }
    mutex_unlock(&workers->lock);
    return status;
}

pool *pool_create(int threads, tsr_error *error) {
    pool *workers = calloc(1, sizeof *workers + (size_t)threads * sizeof(os_thread));
    if (!workers) {
        error_set(error, "out of memory");
        return NULL;
    }
    mutex_create(&workers->lock);
    condition_create(&workers->posted);
    condition_create(&workers->drained);
    workers->thread_count = 1;
    const int status = start_threads(workers, threads);
    if (status != 0) {
        error_set(error, "cannot start %d threads: %s", threads, strerror(status));
        pool_free(workers);
        return NULL;
    }
    return workers;
}

void pool_free(pool *workers) {
    if (!workers) {
        return;
    }
    mutex_lock(&workers->lock);
    workers->closing = true;
    condition_broadcast(&workers->posted);
    mutex_unlock(&workers->lock);
    for (int worker = 1; worker < workers->thread_count; worker++) {
        thread_join(workers->threads[worker]);
    }
    condition_destroy(&workers->drained);
    condition_destroy(&workers->posted);
    mutex_destroy(&workers->lock);
    free(workers);
}

int pool_threads(const pool *workers) {
    return workers->thread_count;
}

bool pool_try(pool *workers, size_t count, pool_fallible_task *task, void *job, tsr_error *error) {
    batch work = {.task = task, .job = job, .count = count, .failed_index = SIZE_MAX, .error = error};

    mutex_lock(&workers->lock);
    const bool shared = !workers->current && count > 1;
    if (shared) {
        workers->current = &work;
        condition_broadcast(&workers->posted);
    }
    mutex_unlock(&workers->lock);

    drain(workers, &work, own_worker_number(workers));

    if (shared) {
        mutex_lock(&workers->lock);
        while (workers->busy > 0) {
            condition_wait(&workers->drained, &workers->lock);
        }
        workers->current = NULL;
        mutex_unlock(&workers->lock);
    }
    return work.failed_index == SIZE_MAX;
}

typedef struct plain_job {
    pool_task *task;
    void *job;
} plain_job;

static bool run_plain(void *job, size_t index, int worker, tsr_error *error) {
    (void)error;
    const plain_job *plain = job;
    plain->task(plain->job, index, worker);
    return true;
}

void pool_run(pool *workers, size_t count, pool_task *task, void *job) {
    tsr_error unused;
    pool_try(workers, count, run_plain, &(plain_job){task, job}, &unused);
}

typedef struct range_job {
    pool_range_task *task;
    void *job;
    size_t count, grain;
} range_job;

static void run_range(void *job, size_t index, int worker) {
    (void)worker;
    const range_job *ranges = job;
    const size_t first = index * ranges->grain;
    const size_t end = ranges->count - first < ranges->grain ? ranges->count : first + ranges->grain;
    ranges->task(ranges->job, first, end);
}

void pool_run_ranges(pool *workers, size_t count, size_t grain, pool_range_task *task, void *job) {
    pool_run(workers, (count + grain - 1) / grain, run_range, &(range_job){task, job, count, grain});
}
