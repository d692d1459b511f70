#include "base/sources.h"

#include "base/hash.h"
#include "base/platform/filesystem.h"

#include <string.h>

// Each level of the trie is chosen by the next two bits of a path's hash.
typedef struct source_file {
    struct source_file *children[4];
    char path[];
} source_file;

// Adds the path if `memory` is given. False if it is not there in the end.
static bool find(source_file **link, const char *real, arena *memory, tsr_error *error) {
    const size_t size = strlen(real) + 1;
    source_file *added = NULL;
    for (uint64_t hash = hash_bytes(0, real, size);; hash >>= 2) {
        source_file *file = __atomic_load_n(link, __ATOMIC_ACQUIRE);
        if (!file) {
            added = added || !memory ? added : arena_allocate(memory, 1, sizeof *added + size, error);
            if (!added) {
                return false;
            }
            memcpy(added->path, real, size);
            if (__atomic_compare_exchange_n(link, &file, added, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
                return true;
            }
        }
        if (strcmp(file->path, real) == 0) {
            return true;
        }
        link = &file->children[hash & 3];
    }
}

bool sources_add(source_list *sources, const char *path, tsr_error *error) {
    char real[PATH_CAPACITY];
    return !path_resolve(path, real) || find(&sources->root, real, &sources->memory, error);
}

bool sources_include(const source_list *sources, const char *path) {
    char real[PATH_CAPACITY];
    source_file *root = __atomic_load_n(&sources->root, __ATOMIC_ACQUIRE);
    return path_resolve(path, real) && find(&root, real, NULL, NULL);
}
