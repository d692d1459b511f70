#include "importer/fbx.h"

#include "base/file.h"

#include <string.h>

// assimp drops a property whose type it does not know, and these two have types of their own name. The new
// type takes up the same bytes: in text it is padded with blanks, and in a binary file with NULs.
static void retype(const source_file *source, const char *name, const char *type) {
    const size_t length = strlen(name);
    const char binary_head[] = {'S', (char)length, 0, 0, 0};
    for (char *at = source->bytes; (at = source_find(source, at, name, length));) {
        at += length;
        const size_t rest = source->size - (size_t)(at - source->bytes);
        char *quote = at[0] == '"' && at[1] == ',' ? at + 2 + strspn(at + 2, " \t") : NULL;
        if (rest >= sizeof binary_head + length && memcmp(at, binary_head, sizeof binary_head) == 0 &&
            memcmp(at + sizeof binary_head, name, length) == 0) {
            strncpy(at + sizeof binary_head, type, length);
        } else if (quote && quote[0] == '"' && strncmp(quote + 1, name, length) == 0 &&
                   quote[1 + length] == '"') {
            memset(quote + 1, ' ', length + 1);
            *stpcpy(quote + 1, type) = '"';
        }
    }
}

void fbx_expose_visibility(const source_file *source) {
    if (path_has_extension(source->path, ".fbx")) {
        retype(source, "Visibility Inheritance", "int");
        retype(source, "Visibility", "double");
    }
}
