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
    const struct batch *parent; // the one whose task began it; may be NULL

    // Under the pool's lock.
    struct batch *newer;
    int helpers; // threads inside it, besides the one that began it
    size_t failed_index;
    tsr_error *error;
} batch;

struct pool {
    os_mutex lock;
    os_condition posted;  // for idle threads
    os_condition changed; // for those that wait for their batch's helpers
    batch *oldest;        // of the batches that are open to help
    bool closing;
    int thread_count;
    os_thread threads[]; // [0] is the caller's and stays unused
};

static _Thread_local const batch *running;

static int own_worker_number(const pool *workers) {
    for (int worker = 1; worker < workers->thread_count; worker++) {
        if (thread_is_current(workers->threads[worker])) {
            return worker;
        }
    }
    return 0;
}

static void drain(pool *workers, batch *work, int worker) {
    const batch *outer = running;
    running = work;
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
    running = outer;
}

static bool is_within(const batch *work, const batch *outer) {
    while (work && work != outer) {
        work = work->parent;
    }
    return work == outer;
}

// Joins the oldest batch with tasks left, of those within `outer`, or of all if that is NULL. Returns false
// if there is none. The lock is held before and after.
static bool help(pool *workers, const batch *outer, int worker) {
    batch *work = workers->oldest;
    while (work && (atomic_load(&work->next) >= work->count || !is_within(work, outer))) {
        work = work->newer;
    }
    if (!work) {
        return false;
    }
    work->helpers++;
    mutex_unlock(&workers->lock);
    drain(workers, work, worker);
    mutex_lock(&workers->lock);
    if (--work->helpers == 0) {
        condition_broadcast(&workers->changed);
    }
    return true;
}

static void *serve(void *argument) {
    pool *workers = argument;
    mutex_lock(&workers->lock);
    const int worker = own_worker_number(workers);
    while (!workers->closing) {
        if (!help(workers, NULL, worker)) {
            condition_wait(&workers->posted, &workers->lock);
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
    condition_create(&workers->changed);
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
    condition_destroy(&workers->changed);
    condition_destroy(&workers->posted);
    mutex_destroy(&workers->lock);
    free(workers);
}

int pool_threads(const pool *workers) {
    return workers->thread_count;
}

// The link that points to this batch, or the last if it is NULL.
static batch **link_to(pool *workers, const batch *work) {
    batch **link = &workers->oldest;
    while (*link != work) {
        link = &(*link)->newer;
    }
    return link;
}

static void post(pool *workers, batch *work) {
    mutex_lock(&workers->lock);
    *link_to(workers, NULL) = work;
    condition_broadcast(&workers->posted);
    condition_broadcast(&workers->changed);
    mutex_unlock(&workers->lock);
}

// Meanwhile this thread takes only what the batch itself waits for: any other task might need the scratch of
// one that the thread is in the middle of.
static void await(pool *workers, const batch *work, int worker) {
    mutex_lock(&workers->lock);
    while (work->helpers > 0) {
        if (!help(workers, work, worker)) {
            condition_wait(&workers->changed, &workers->lock);
        }
    }
    *link_to(workers, work) = work->newer;
    mutex_unlock(&workers->lock);
}

bool pool_try(pool *workers, size_t count, pool_fallible_task *task, void *job, tsr_error *error) {
    if (!workers) {
        size_t index = 0;
        while (index < count && task(job, index, 0, error)) {
            index++;
        }
        return index == count;
    }
    batch work = {.task = task,
                  .job = job,
                  .count = count,
                  .parent = running,
                  .failed_index = SIZE_MAX,
                  .error = error};
    const int worker = own_worker_number(workers);
    const bool is_shared = count > 1 && workers->thread_count > 1;
    if (is_shared) {
        post(workers, &work);
    }
    drain(workers, &work, worker);
    if (is_shared) {
        await(workers, &work, worker);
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
