// The names of files, as text.
#include "base/file.h"

#include <string.h>
#include <strings.h>

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path);
    const size_t wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

char *path_beside(arena *memory, const char *referrer, const char *name, tsr_error *error) {
    const int folder_length = name[0] == '/' ? 0 : (int)(path_file_name(referrer) - referrer);
    return arena_format(memory, error, "%.*s%s", folder_length, referrer, name);
}
