#include "support/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64, COULD_NOT_START = 127 };

static bool redirect(int stream, const char *path) {
    return dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), stream) == stream;
}

static file_contents take_file(fixture *test, const char *name) {
    const file_contents contents = fixture_contents(test, name);
    remove(fixture_path(test, name));
    return contents;
}

static pid_t start(fixture *test, const char *const *arguments) {
    const char *program = getenv("TESSERA");
    if (!program) {
        fail_at(__FILE__, __LINE__, "set TESSERA to the command's absolute path, as `make test` does");
    }
    char *words[MAX_ARGUMENTS + 2] = {arena_format(&test->memory, &test->error, "%s", program)};
    for (int i = 0; arguments[i]; i++) {
        assert_true(i < MAX_ARGUMENTS);
        words[i + 1] = arena_format(&test->memory, &test->error, "%s", arguments[i]);
    }
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL); // a shell has its background jobs ignore it
        if (chdir(test->folder) == 0 && redirect(STDOUT_FILENO, ".output") &&
            redirect(STDERR_FILENO, ".errors")) {
            execv(program, words);
        }
        _exit(COULD_NOT_START);
    }
    assert_true(child > 0);
    return child;
}

static command_result finish(fixture *test, pid_t child) {
    int status = 0;
    assert_true(waitpid(child, &status, 0) == child);
    const file_contents output = take_file(test, ".output");
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.bytes,
                            take_file(test, ".errors").bytes, output.size};
}

command_result run_tessera(fixture *test, const char *const *arguments) {
    return finish(test, start(test, arguments));
}

command_result interrupt_tessera(fixture *test, const char *name, const char *const *arguments) {
    const pid_t child = start(test, arguments);
    siginfo_t ended = {0};
    while (!fixture_has_file(test, name) && ended.si_pid == 0) {
        nanosleep(&(struct timespec){.tv_nsec = 1000L * 1000}, NULL);
        waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    kill(child, SIGINT);
    return finish(test, child);
}

void check_status(command_result result, int expected, const char *file, int line) {
    if (result.status != expected) {
        fail_at(file, line, "exit status %d, not %d: %s", result.status, expected, result.errors);
    }
}

bool fixture_has_file(fixture *test, const char *name) {
    return access(fixture_path(test, name), F_OK) == 0;
}

file_contents fixture_contents(fixture *test, const char *name) {
    file_contents contents;
    assert_ok(file_read(&test->memory, fixture_path(test, name), &contents, &test->error), test->error);
    return contents;
}

bool fixture_files_are_equal(fixture *test, const char *first, const char *second) {
    const file_contents a = fixture_contents(test, first);
    const file_contents b = fixture_contents(test, second);
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

const char *fixture_read(fixture *test, const char *name) {
    return fixture_contents(test, name).bytes;
}
