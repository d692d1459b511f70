#include "support/command.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64, COULD_NOT_START = 127 };

static bool redirect(int stream, const char *path) {
    return dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), stream) == stream;
}

static const char *take_file(fixture *test, const char *name) {
    const char *text = fixture_read(test, name);
    remove(fixture_path(test, name));
    return text;
}

command_result run_tessera(fixture *test, const char *const *arguments) {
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
        if (chdir(test->folder) == 0 && redirect(STDOUT_FILENO, ".output") &&
            redirect(STDERR_FILENO, ".errors")) {
            execv(program, words);
        }
        _exit(COULD_NOT_START);
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            take_file(test, ".output"), take_file(test, ".errors")};
}

void check_status(command_result result, int expected, const char *file, int line) {
    if (result.status != expected) {
        fail_at(file, line, "exit status %d, not %d: %s", result.status, expected, result.errors);
    }
}

bool fixture_has_file(fixture *test, const char *name) {
    return access(fixture_path(test, name), F_OK) == 0;
}

const char *fixture_read(fixture *test, const char *name) {
    file_contents contents;
    assert_ok(file_read(&test->memory, fixture_path(test, name), &contents, &test->error), test->error);
    return contents.bytes;
}
