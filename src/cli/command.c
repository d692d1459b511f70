#include "cli/command.h"

#include <stdarg.h>
#include <stdio.h>

// clang-format off
const command *const commands[] = {
    &render_command,
    &test_command,
    &diff_command,
    &sweep_command,
    &merge_command,
    &bake_command,
    &info_command,
    NULL,
};
// clang-format on

bool command_fail(tsr_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

tsr_scene *command_load_scene(const invocation *call, tsr_error *error) {
    return tsr_scene_load(call->context, call->operands[0], call->overrides, call->override_count, error);
}

bool command_may_write(const invocation *call, const char *path, tsr_error *error) {
    return !tsr_context_has_read(call->context, path) ||
           command_fail(error, "%s: the scene reads this file, so it is not replaced; give -o another name",
                        path);
}
