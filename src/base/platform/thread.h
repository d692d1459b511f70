// Threads, and the means to share data between them.
#ifndef BASE_PLATFORM_THREAD_H
#define BASE_PLATFORM_THREAD_H

#include <pthread.h>
#include <stdbool.h>

typedef pthread_t os_thread;
typedef pthread_mutex_t os_mutex;
typedef pthread_cond_t os_condition;

// The new thread blocks every signal, which leaves Ctrl-C to the caller's. Returns an errno value.
int thread_start(os_thread *started, void *(*run)(void *argument), void *argument);
void thread_join(os_thread started);
bool thread_is_current(os_thread started);

// Calls `run` while signals to this thread wait. It keeps the errno that `run` leaves.
bool thread_without_signals(bool (*run)(void *argument), void *argument);

void mutex_create(os_mutex *lock);
void mutex_destroy(os_mutex *lock);
void mutex_lock(os_mutex *lock);
void mutex_unlock(os_mutex *lock);

void condition_create(os_condition *change);
void condition_destroy(os_condition *change);
void condition_wait(os_condition *change, os_mutex *lock);
void condition_broadcast(os_condition *change);

#endif
