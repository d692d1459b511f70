// Child processes, for code that must not share the caller's memory.
#ifndef BASE_PLATFORM_PROCESS_H
#define BASE_PLATFORM_PROCESS_H

#include "base/array.h"
#include "base/file.h"

typedef enum process_ending {
    PROCESS_EXITED,
    PROCESS_TIMED_OUT, // by an alarm or a limit on processor time, which the child sets itself
    PROCESS_CRASHED,
} process_ending;

typedef struct process_result {
    ARRAY(char) output; // a NUL follows it
    process_ending ending;
    int status;        // of one that exited
    const char *crash; // the system's words for it
} process_result;

// Finds one of Tessera's own programs: where the environment's `variable` says, or else in `folder`, which
// may be NULL, beside the running program or in libexec/tessera. If it is missing, the result is still true,
// and `*path` is NULL.
bool process_find_helper(arena *memory, const char *name, const char *variable, const char *folder,
                         const char **path, tsr_error *error);

// Runs the program `arguments[0]` to its end; a NULL follows the last argument. It reads `input`, which may
// be empty, and its error stream is dropped. Fails only if it cannot be run. Free the output in either case.
bool process_run(const char *const *arguments, file_contents input, process_result *result, tsr_error *error);

#endif
