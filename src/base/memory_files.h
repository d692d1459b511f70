// The files that a caller hands over for one load. They take the place of any at their paths.
#ifndef BASE_MEMORY_FILES_H
#define BASE_MEMORY_FILES_H

#include "base/arena.h"
#include "base/lookup.h"
#include "tessera/scene.h"

typedef struct memory_file {
    const tsr_file *given;
    uint64_t stamp; // of its content; never 0
} memory_file;

// Starts as {0}.
typedef struct memory_files {
    arena memory;
    lookup by_path;
    lookup by_folded_path;
} memory_files;

// Each is found by its name, and by that name beside `scene_path`.
bool memory_files_open(memory_files *files, const tsr_file *given, size_t count, const char *scene_path,
                       tsr_error *error);
void memory_files_close(memory_files *files);

// NULL if there is none, or `files` is NULL. Dots and doubled slashes in the path do not matter.
const memory_file *memory_files_find(const memory_files *files, const char *path);
const memory_file *memory_files_find_in_any_case(const memory_files *files, const char *path);

#endif
