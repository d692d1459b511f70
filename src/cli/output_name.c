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
    output_name name = {0};
    snprintf(name.text, sizeof name.text, "%.*s%s", (int)length, file, ending);
    return name;
}

static const char *find_number_place(const output_name *pattern) {
    const char *slash = pattern->numbers_folders ? NULL : strrchr(pattern->text, '/');
    const char *last = NULL;
    for (const char *run = strstr(slash ? slash : pattern->text, "##"); run;
         run = strstr(run + strspn(run, "#"), "##")) {
        last = run;
    }
    return last;
}

bool output_name_is_numbered(const output_name *pattern) {
    return find_number_place(pattern) != NULL;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Takes the pattern up to `end`, in one pass, so that what fills a place is never taken for another. Returns
// the length that the name needs.
static size_t fill_places(const char *pattern, const char *end, const char *number_place, name_parts parts,
                          output_name *name) {
    size_t used = 0;
    name->text[0] = '\0';
    for (const char *at = pattern; at < end && used < sizeof name->text;) {
        char *out = name->text + used;
        const size_t room = sizeof name->text - used;
        if (at == number_place) {
            used += (size_t)snprintf(out, room, "%0*d", (int)strspn(at, "#"), parts.frame);
            at += strspn(at, "#");
        } else if (starts_with(at, NAME_PLACE)) {
            used += (size_t)snprintf(out, room, "%s", output_name_default(parts.input, "").text);
            at += strlen(NAME_PLACE);
        } else if (parts.view && starts_with(at, VIEW_PLACE)) {
            used += (size_t)snprintf(out, room, "%s", parts.view->name);
            at += strlen(VIEW_PLACE);
        } else {
            used += (size_t)snprintf(out, room, "%c", *at++);
        }
    }
    return used;
}

bool output_name_for(const output_name *pattern, name_parts parts, const char *suffix, const char *extension,
                     output_name *name, tsr_error *error) {
    const char *own = strrchr(pattern->text, '.');
    size_t used = fill_places(pattern->text, own, find_number_place(pattern), parts, name);
    if (used < sizeof name->text) {
        used += (size_t)snprintf(name->text + used, sizeof name->text - used, "%s%s%s", suffix ? "." : "",
                                 suffix ? suffix : "", extension ? extension : own);
    }
    return used < sizeof name->text || command_fail(error, "%.200s...: the name is too long", pattern->text);
}

bool output_name_of_input(const char *pattern, const char *input, output_name *name, tsr_error *error) {
    return fill_places(pattern, pattern + strlen(pattern), NULL, (name_parts){.input = input}, name) <
               sizeof name->text ||
           command_fail(error, "%.200s...: the name is too long", pattern);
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
