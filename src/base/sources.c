#include "base/sources.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct source_file {
    struct source_file *older;
    char path[];
} source_file;

static bool is_listed(const source_list *sources, const char *real) {
    const source_file *file = __atomic_load_n(&sources->newest, __ATOMIC_ACQUIRE);
    while (file && strcmp(file->path, real) != 0) {
        file = file->older;
    }
    return file != NULL;
}

bool sources_add(source_list *sources, const char *path, tsr_error *error) {
    char real[PATH_MAX];
    if (!realpath(path, real) || is_listed(sources, real)) {
        return true;
    }
    const size_t size = strlen(real) + 1;
    source_file *file = arena_allocate(&sources->memory, 1, sizeof *file + size, error);
    if (!file) {
        return false;
    }
    memcpy(file->path, real, size);
    while (!__atomic_compare_exchange_n(&sources->newest, &file->older, file, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
    return true;
}

bool sources_include(const source_list *sources, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) && is_listed(sources, real);
}
