// What a command is, and what it is handed. main.c parses the arguments by the command's table, prints
// --help, creates the context, and reports the error that a command leaves.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "tessera.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define PURPOSE "renders scenes and models to images, with the same pixels on every machine"
#define EXIT_STATUSES "0 success, 1 images differ or a golden is missing, 2 anything else."

enum { MAX_SECONDS = 1000 * 1000 }; // of --time

typedef enum exit_status { STATUS_SUCCESS, STATUS_DIFFERENT, STATUS_ERROR } exit_status;

typedef struct option {
    const char *name;  // "--output"
    const char *value; // as --help shows it: "FILE"; NULL for a switch
    const char *help;
    const char *alias; // "-o"; may be NULL
} option;

// The options that several commands share. All have --threads, --quiet and --help.
enum {
    SCENE_OPTIONS = 1, // --set, --strict, --cache
    SIZE_OPTIONS = 2,  // --size, --samples
};

typedef struct invocation invocation;

typedef struct command {
    const char *name;
    const char *operands; // as --help shows them: "INPUT"
    size_t least_operands, most_operands;
    const char *summary;
    const char *examples; // lines, each indented by two spaces
    const option *options;
    size_t option_count;
    unsigned shared_options;
    bool strict_by_default; // until --no-strict, if the command has that option
    // With STATUS_ERROR, `error` is printed unless it was left empty.
    exit_status (*run)(const invocation *call, tsr_error *error);
} command;

typedef struct argument {
    const option *option;
    const char *value; // "" for a switch
} argument;

struct invocation {
    const command *command;
    const char **operands;
    size_t operand_count;
    argument *arguments; // the options given, in order
    size_t argument_count;
    const char **overrides; // from --set, --size and --samples, for tsr_scene_load
    size_t override_count;
    char size_overrides[3][32];
    bool quiet;
    tsr_context *context;
    struct terminal *terminal;
};

// Sets the message, and is false.
__attribute__((format(printf, 2, 3))) bool command_fail(tsr_error *error, const char *format, ...);

// Loads the first operand, with the overrides.
tsr_scene *command_load_scene(const invocation *call, tsr_error *error);

// Fails for the scene's own models and textures: "fox.obj" is often beside a "fox.png".
bool command_may_write(const invocation *call, const char *path, tsr_error *error);

extern const command render_command;
extern const command test_command;
extern const command diff_command;
extern const command sweep_command;
extern const command merge_command;
extern const command bake_command;
extern const command info_command;

// All of them, as --help lists them, and then NULL.
extern const command *const commands[];

#endif
