#include "base/platform/thread.h"

#include <errno.h>
#include <signal.h>

enum { STACK_BYTES = 8 << 20 }; // as is usual on Linux; macOS would give 512 KiB

static sigset_t block_signals(void) {
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    return previous;
}

int thread_start(os_thread *started, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const sigset_t previous = block_signals();
    const int cause = pthread_create(started, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return cause;
}

void thread_join(os_thread started) {
    pthread_join(started, NULL);
}

bool thread_is_current(os_thread started) {
    return pthread_equal(started, pthread_self());
}

bool thread_without_signals(bool (*run)(void *argument), void *argument) {
    const sigset_t previous = block_signals();
    const bool done = run(argument);
    const int cause = errno;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = cause;
    return done;
}

void mutex_create(os_mutex *lock) {
    pthread_mutex_init(lock, NULL);
}

void mutex_destroy(os_mutex *lock) {
    pthread_mutex_destroy(lock);
}

void mutex_lock(os_mutex *lock) {
    pthread_mutex_lock(lock);
}

void mutex_unlock(os_mutex *lock) {
    pthread_mutex_unlock(lock);
}

void condition_create(os_condition *change) {
    pthread_cond_init(change, NULL);
}

void condition_destroy(os_condition *change) {
    pthread_cond_destroy(change);
}

void condition_wait(os_condition *change, os_mutex *lock) {
    pthread_cond_wait(change, lock);
}

void condition_broadcast(os_condition *change) {
    pthread_cond_broadcast(change);
}
