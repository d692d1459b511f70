// The process as WebAssembly has it: it starts no programs, and takes the signals that cli.js passes to
// raise().
#include "base/platform/process.h"
#include "npm/host.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

HOST(kill, int number)

bool process_find_helper(arena *memory, const char *name, const char *variable, const char *folder,
                         const char **path, tsr_error *error) {
    (void)memory, (void)name, (void)variable, (void)folder, (void)error;
    *path = NULL;
    return true;
}

bool process_run(const char *const *arguments, file_contents input, process_result *result,
                 tsr_error *error) {
    (void)input;
    *result = (process_result){0};
    return FAIL(error, "cannot start %s from WebAssembly", arguments[0]);
}

// Shared by those who hold signals back.
static pthread_rwlock_t ending = PTHREAD_RWLOCK_INITIALIZER;

// The linker puts this in the place of thread_without_signals.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
bool __wrap_thread_without_signals(bool (*run)(void *argument), void *argument);

bool __wrap_thread_without_signals(bool (*run)(void *argument), void *argument) {
    pthread_rwlock_rdlock(&ending);
    const bool done = run(argument);
    const int cause = errno;
    pthread_rwlock_unlock(&ending);
    errno = cause;
    return done;
}

int raise(int number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler == SIG_DFL) {
        pthread_rwlock_wrlock(&ending);
        return host_kill(number);
    }
    if (action.sa_handler != SIG_IGN) {
        action.sa_handler(number);
    }
    return 0;
}
