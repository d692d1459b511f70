// The formats that assimp reads. The program tessera-assimp (src/importer) turns them into GLB, within limits
// of time and memory, and whatever becomes of it is only an error here.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's switch for pipe2 and environ
#define _GNU_SOURCE
#include "base/confine.h"
#include "load/formats/draft.h"
#include "load/formats/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define IMPORTER "tessera-assimp"

// Each limit is a base, and more for each MiB of the file.
enum { BASE_SECONDS = 10, SECONDS_A_MEBIBYTE = 2, BASE_MEBIBYTES = 1024, MEBIBYTES_A_MEBIBYTE = 100 };
enum { READ_SIZE = 1 << 16 };

typedef struct import_run {
    model_draft *draft;
    char *program;
    char seconds[24], mebibytes[24];
    ARRAY(char) output;
    int status;
} import_run;

static bool find_importer(import_run *run) {
    model_draft *draft = run->draft;
    char command[PATH_MAX] = "";
    const char *chosen = getenv("TESSERA_ASSIMP");
    const char *const places[] = {IMPORTER, "../libexec/tessera/" IMPORTER,
                                  "/usr/local/libexec/tessera/" IMPORTER, "/usr/libexec/tessera/" IMPORTER};
    const char *beside = !chosen && realpath("/proc/self/exe", command) ? command : "";
    for (size_t i = 0; i < (chosen ? 1 : COUNT_OF(places)); i++) {
        run->program = path_beside(&draft->scratch, beside, chosen ? chosen : places[i], draft->error);
        if (!run->program || access(run->program, X_OK) == 0) {
            return run->program != NULL;
        }
    }
    return FAIL(
        draft->error,
        "%s: is not named as glTF, OBJ, PLY or STL, and other formats need the program %s, which is missing; "
        "install assimp (libassimp-dev on Debian and Ubuntu) and build Tessera again",
        draft->path, chosen ? chosen : IMPORTER);
}

static bool set_limits(import_run *run) {
    model_draft *draft = run->draft;
    struct stat status;
    if (!draft_add_source(draft, draft->path) ||
        !confine_check(draft->context->options.confine_folder, draft->path, draft->error)) {
        return false;
    }
    if (stat(draft->path, &status) != 0 || access(draft->path, R_OK) != 0) {
        return FAIL(draft->error, "%s: %s", draft->path, strerror(errno));
    }
    const size_t size = (size_t)status.st_size >> 20;
    snprintf(run->seconds, sizeof run->seconds, "%zu", BASE_SECONDS + SECONDS_A_MEBIBYTE * size);
    snprintf(run->mebibytes, sizeof run->mebibytes, "%zu", BASE_MEBIBYTES + MEBIBYTES_A_MEBIBYTE * size);
    return S_ISREG(status.st_mode) ||
           FAIL(draft->error, "%s: %s", draft->path,
                S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
}

// The limits work by signals, so none may be blocked or ignored. Returns an errno.
static int spawn(char *const *arguments, int output, pid_t *child) {
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    const bool arranged =
        posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0;
    const int cause =
        arranged ? posix_spawn(child, arguments[0], &streams, &attributes, arguments, environ) : ENOMEM;
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

// A NUL follows the output.
static bool collect(import_run *run, int stream) {
    for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
        if (!ARRAY_RESERVE(run->output, run->output.count + READ_SIZE + 1, run->draft->error)) {
            return false;
        }
        count = read(stream, run->output.items + run->output.count, READ_SIZE);
        run->output.count += count > 0 ? (size_t)count : 0;
        run->output.items[run->output.count] = '\0';
    }
    return true;
}

static bool run_importer(import_run *run) {
    model_draft *draft = run->draft;
    const char *confined = draft->context->options.confine_folder;
    char *path = span_copy(&draft->scratch, span_of(draft->path), draft->error);
    char *folder = confined ? span_copy(&draft->scratch, span_of(confined), draft->error) : NULL;
    if (!path || (confined && !folder)) {
        return false;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return FAIL(draft->error, "%s: cannot start %s: %s", path, run->program, strerror(errno));
    }
    pid_t child = 0;
    const int cause =
        spawn((char *[]){run->program, path, run->seconds, run->mebibytes, folder, NULL}, ends[1], &child);
    close(ends[1]);
    const bool done =
        cause == 0 ? collect(run, ends[0])
                   : FAIL(draft->error, "%s: cannot start %s: %s", path, run->program, strerror(cause));
    close(ends[0]);
    while (cause == 0 && waitpid(child, &run->status, 0) < 0 && errno == EINTR) {
    }
    return done;
}

static bool check_survived(const import_run *run) {
    const model_draft *draft = run->draft;
    const int ending = WIFSIGNALED(run->status) ? WTERMSIG(run->status) : 0;
    if (ending == SIGXCPU || ending == SIGALRM) {
        return FAIL(draft->error,
                    "%s: assimp did not finish within the limit of %s s; the file may be damaged",
                    draft->path, run->seconds);
    }
    return ending == 0 || FAIL(draft->error, "%s: assimp crashed on it (%s); the file may be damaged",
                               draft->path, strsignal(ending));
}

static bool take_prefix(span *line, const char *prefix) {
    const bool found = strncmp(line->at, prefix, strlen(prefix)) == 0;
    line->at += found ? strlen(prefix) : 0;
    return found;
}

// Some of assimp's readers print lines of their own, which are passed over.
static bool read_output(const import_run *run) {
    model_draft *draft = run->draft;
    const char *end = END_OF(run->output.items, run->output.count);
    for (span line = {run->output.items, NULL}; line.at < end; line.at = line.end + 1) {
        if (strncmp(line.at, "glTF", strlen("glTF")) == 0) {
            return gltf_read_imported(draft, (file_contents){line.at, (size_t)(end - line.at)});
        }
        line.end = line.at + strcspn(line.at, "\n");
        if (take_prefix(&line, "error: ")) {
            return span_contains(line, "bad_alloc")
                       ? FAIL(draft->error,
                              "%s: assimp needs more than the limit of %s MiB; the file may be damaged",
                              draft->path, run->mebibytes)
                       : FAIL(draft->error, "%s: assimp cannot read it: %.*s", draft->path,
                              (int)span_length(line), line.at);
        }
        if (take_prefix(&line, "warning: ") && !draft_warn(draft, "%.*s", (int)span_length(line), line.at)) {
            return false;
        }
    }
    return FAIL(draft->error, "%s: %s ended with status %d and no result; check that assimp is installed",
                draft->path, run->program, WEXITSTATUS(run->status));
}

bool imported_read(model_draft *draft) {
    import_run run = {.draft = draft};
    const bool done = set_limits(&run) && find_importer(&run) && run_importer(&run) && check_survived(&run) &&
                      read_output(&run);
    ARRAY_FREE(run.output);
    return done;
}
