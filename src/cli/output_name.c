#include "cli/output_name.h"

#include "cli/command.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

output_name output_name_default(const char *input, const char *ending) {
    const char *slash = strrchr(input, '/');
    const char *file = slash ? slash + 1 : input;
    const char *dot = strrchr(file, '.');
    size_t length = dot && dot > file ? (size_t)(dot - file) : strlen(file);
    const size_t suffix = strlen(".scene");
    if (length > suffix && strncasecmp(file + length - suffix, ".scene", suffix) == 0) {
        length -= suffix;
    }
    output_name name = {.is_literal = true};
    snprintf(name.text, sizeof name.text, "%.*s%s", (int)length, file, ending);
    return name;
}

static const char *find_number_place(const output_name *pattern) {
    const char *last = NULL;
    const char *slash = strrchr(pattern->text, '/');
    const char *file = slash ? slash + 1 : pattern->text;
    for (const char *run = pattern->is_literal ? NULL : strstr(file, "##"); run;
         run = strstr(run + strspn(run, "#"), "##")) {
        last = run;
    }
    return last;
}

bool output_name_is_numbered(const output_name *pattern) {
    return find_number_place(pattern) != NULL;
}

bool output_name_for(const output_name *pattern, int frame, tsr_layer layer, output_name *name,
                     tsr_error *error) {
    const char *text = pattern->text;
    const char *extension = strrchr(text, '.');
    const char *place = find_number_place(pattern);
    const int digits = place ? (int)strspn(place, "#") : 0;
    const char *before_end = place ? place : extension;
    const char *after = before_end + digits;
    const bool is_color = layer == TSR_LAYER_COLOR;
    // With a precision of 0, the number 0 prints as nothing.
    const int length = snprintf(name->text, sizeof name->text, "%.*s%.*d%.*s%s%s%s", (int)(before_end - text),
                                text, digits, place ? frame : 0, (int)(extension - after), after,
                                is_color ? "" : ".", is_color ? "" : tsr_layer_name(layer), extension);
    return (size_t)length < sizeof name->text || command_fail(error, "%.200s...: the name is too long", text);
}

bool output_name_within(const char *folder, const char *file, output_name *name, tsr_error *error) {
    return (size_t)snprintf(name->text, sizeof name->text, "%s/%s", folder, file) < sizeof name->text ||
           command_fail(error, "%.200s...: the name is too long", folder);
}

bool output_name_of_shard(const char *folder, int shard, int shard_count, output_name *name,
                          tsr_error *error) {
    char file[64];
    snprintf(file, sizeof file, "%d-of-%d" TSR_SHARD_EXTENSION, shard, shard_count);
    return output_name_within(folder, file, name, error);
}

bool output_exists(const output_name *name) {
    struct stat status;
    return stat(name->text, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}
