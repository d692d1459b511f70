#include "cli/json.h"

#include "cli/command.h"

#include <string.h>

json_t *json_from_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    char *plain = string || !text ? NULL : strdup(text);
    if (plain) {
        for (char *at = plain; *at; at++) {
            if (*at & 0x80) {
                *at = '?';
            }
        }
        string = json_string(plain);
        free(plain);
    }
    return string;
}

bool json_write(json_t *document, const char *path, tsr_error *error) {
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(8));
    json_decref(document);
    if (!text) {
        return command_fail(error, "out of memory");
    }
    const size_t length = strlen(text);
    bool done = true;
    if (strcmp(path, "-") == 0) {
        puts(text);
    } else {
        text[length] = '\n';
        done = tsr_write_file(path, text, length + 1, error);
    }
    free(text);
    return done;
}
