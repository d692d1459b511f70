#include "base/confine.h"

#include "base/platform/filesystem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *confine_resolve(arena *memory, const char *folder, tsr_error *error) {
    char real[PATH_CAPACITY];
    path_status status;
    const bool exists = path_resolve(folder, real) && path_examine(real, &status);
    if (!exists || status.kind != PATH_FOLDER) {
        error_set(error, "cannot confine files to %s: %s", folder, strerror(exists ? ENOTDIR : errno));
        return NULL;
    }
    return arena_format(memory, error, "%s", real);
}

// Shortens `path` to the nearest thing above it that exists. False if that would pass over a "..", which
// could lead anywhere once the missing folders are made.
static bool drop_missing_parts(char *path) {
    while (!path_is_taken(path)) {
        char *last = path + (path_file_name(path) - path);
        if (strcmp(last, "..") == 0 || strcmp(path, ".") == 0 || strcmp(path, "/") == 0) {
            return false;
        }
        if (last == path) {
            memcpy(path, ".", sizeof ".");
        } else {
            last[last == path + 1 ? 0 : -1] = '\0';
        }
    }
    return true;
}

static bool is_within(const char *folder, const char *path) {
    char existing[PATH_CAPACITY];
    char real[PATH_CAPACITY];
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return (size_t)snprintf(existing, sizeof existing, "%s", path) < sizeof existing &&
           drop_missing_parts(existing) && path_resolve(existing, real) &&
           strncmp(real, folder, length) == 0 && (real[length] == '/' || real[length] == '\0');
}

bool confine_check(const char *folder, const char *path, tsr_error *error) {
    return !folder || is_within(folder, path) ||
           FAIL_AS(TSR_ERROR_READ, error, "%s: does not lead into %s, to which files are confined", path,
                   folder);
}

uint64_t confine_stamp(const tsr_context *context, const char *path) {
    const memory_file *own = memory_files_find(context->files, path);
    return own ? own->stamp : path_stamp(path);
}

static bool copy_own(arena *memory, const tsr_file *given, file_contents *contents, tsr_error *error) {
    if (!given->bytes) {
        return FAIL(error, "%s: was given as pixels, but is not used as an image", given->name);
    }
    char *bytes = ARENA_NEW(memory, char, given->size + 1, error);
    *contents = (file_contents){bytes ? memcpy(bytes, given->bytes, given->size) : NULL, given->size};
    return bytes != NULL;
}

bool confine_read(const tsr_context *context, arena *memory, const char *path, file_contents *contents,
                  tsr_error *error) {
    const memory_file *own = memory_files_find(context->files, path);
    if (own) {
        return copy_own(memory, own->given, contents, error);
    }
    return confine_check(context->options.confine_folder, path, error) &&
           file_read_in_parallel(context->workers, memory, path, contents, error) &&
           sources_add(context->sources, path, error);
}
