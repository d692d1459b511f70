// NOLINTNEXTLINE(bugprone-reserved-identifier): Linux's switch for pipe2 and environ
#define _GNU_SOURCE
#include "base/platform/process.h"

#include "base/platform/filesystem.h"
#include "base/platform/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { READ_SIZE = 1 << 16 };

// A child that another thread starts must not inherit a pipe, or the pipe would stay open as long as it runs.
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>

#define environ (*_NSGetEnviron())
enum { SPAWN_FLAGS = POSIX_SPAWN_CLOEXEC_DEFAULT };

static bool open_pipe(int ends[2]) {
    return pipe(ends) == 0 && fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[WRITE_END], F_SETNOSIGPIPE, 1) == 0;
}

static bool find_own_program(char path[PATH_CAPACITY]) {
    char started_as[PATH_CAPACITY];
    return _NSGetExecutablePath(started_as, &(uint32_t){sizeof started_as}) == 0 &&
           path_resolve(started_as, path);
}
#else
enum { SPAWN_FLAGS = 0 };

static bool open_pipe(int ends[2]) {
    return pipe2(ends, O_CLOEXEC) == 0;
}

static bool find_own_program(char path[PATH_CAPACITY]) {
    return path_resolve("/proc/self/exe", path);
}
#endif

bool process_find_helper(arena *memory, const char *name, const char *variable, const char *folder,
                         const char **path, tsr_error *error) {
    static const char *const folders[] = {"", "../libexec/tessera/", "/usr/local/libexec/tessera/",
                                          "/usr/libexec/tessera/"};
    const char *chosen = getenv(variable);
    *path = chosen && path_is_executable(chosen) ? chosen : NULL;
    if (!chosen && folder) {
        const char *place = arena_format(memory, error, "%s/%s", folder, name);
        if (!place) {
            return false;
        }
        *path = path_is_executable(place) ? place : NULL;
    }
    char command[PATH_CAPACITY];
    const char *beside = find_own_program(command) ? command : "";
    for (size_t i = 0; !chosen && !*path && i < COUNT_OF(folders); i++) {
        const char *relative = arena_format(memory, error, "%s%s", folders[i], name);
        const char *place = relative ? path_beside(memory, beside, relative, error) : NULL;
        if (!place) {
            return false;
        }
        *path = path_is_executable(place) ? place : NULL;
    }
    return true;
}

// A child's limits work by signals, so none may be blocked or ignored. Returns an errno value.
static int spawn(const char *const *arguments, int input, int output, pid_t *child) {
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | SPAWN_FLAGS);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    const bool arranged =
        posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0;
    // POSIX promises not to change the arguments, though their type is older than `const`.
    char *const *words;
    memcpy(&words, &arguments, sizeof words);
    const int cause =
        arranged ? posix_spawn(child, arguments[0], &streams, &attributes, words, environ) : ENOMEM;
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

typedef struct feeder {
    int stream;
    file_contents input;
} feeder;

// On a thread of its own, so that neither pipe can stall the other, and a child that stops reading raises no
// SIGPIPE in the caller.
static void *feed(void *argument) {
    const feeder *job = argument;
    ssize_t count = 0;
    for (size_t done = 0; count >= 0 && done < job->input.size; done += (size_t)count) {
        count = write(job->stream, job->input.bytes + done, job->input.size - done);
    }
    close(job->stream);
    return NULL;
}

static bool collect(int stream, process_result *result, tsr_error *error) {
    for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
        if (!ARRAY_RESERVE(result->output, result->output.count + READ_SIZE + 1, error)) {
            return false;
        }
        count = read(stream, result->output.items + result->output.count, READ_SIZE);
        result->output.count += count > 0 ? (size_t)count : 0;
        result->output.items[result->output.count] = '\0';
    }
    return true;
}

static void await(pid_t child, process_result *result) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (!WIFSIGNALED(status)) {
        result->status = WEXITSTATUS(status);
    } else if (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM) {
        result->ending = PROCESS_TIMED_OUT;
    } else {
        result->ending = PROCESS_CRASHED;
        result->crash = strsignal(WTERMSIG(status));
    }
}

static void close_if_open(int stream) {
    if (stream >= 0) {
        close(stream);
    }
}

bool process_run(const char *const *arguments, file_contents input, process_result *result,
                 tsr_error *error) {
    *result = (process_result){.ending = PROCESS_EXITED};
    int down[2] = {-1, -1};
    int up[2] = {-1, -1};
    pid_t child = 0;
    int cause =
        open_pipe(down) && open_pipe(up) ? spawn(arguments, down[READ_END], up[WRITE_END], &child) : errno;
    const bool started = cause == 0;
    close_if_open(down[READ_END]);
    close_if_open(up[WRITE_END]);

    feeder job = {down[WRITE_END], input};
    os_thread feeding = {0};
    const bool fed = started && input.size > 0 && (cause = thread_start(&feeding, feed, &job)) == 0;
    if (!fed) {
        close_if_open(down[WRITE_END]);
    }
    const bool done = cause == 0 ? collect(up[READ_END], result, error)
                                 : FAIL(error, "cannot start %s: %s", arguments[0], strerror(cause));
    close_if_open(up[READ_END]);
    if (fed) {
        thread_join(feeding);
    }
    if (started) {
        await(child, result);
    }
    return done;
}
