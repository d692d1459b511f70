// Running the `tessera` command, which $TESSERA names, as a user would.
#ifndef SUPPORT_COMMAND_H
#define SUPPORT_COMMAND_H

#include "support/testing.h"

#include "base/file.h"

// The fixture owns the text.
typedef struct command_result {
    int status; // 128 + N after signal N
    const char *output, *errors;
    size_t output_size;
} command_result;

// Runs in the scratch folder, with no shell: RUN_TESSERA(test, "render", "a.scene.yaml").
#define RUN_TESSERA(test, ...) run_tessera(test, (const char *const[]){__VA_ARGS__, NULL})
command_result run_tessera(fixture *test, const char *const *arguments);

// Sends Ctrl-C's signal as soon as there is a file called `name`.
command_result interrupt_tessera(fixture *test, const char *name, const char *const *arguments);

// Shows the command's errors if the status is another.
#define assert_status(result, expected) check_status(result, expected, __FILE__, __LINE__)
void check_status(command_result result, int expected, const char *file, int line);

// For files in the scratch folder.
bool fixture_has_file(fixture *test, const char *name);
bool fixture_files_are_equal(fixture *test, const char *first, const char *second);
file_contents fixture_contents(fixture *test, const char *name);
const char *fixture_read(fixture *test, const char *name);

#endif
