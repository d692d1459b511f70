// The models and images that a context has read, so that no output takes the place of one.
#ifndef BASE_SOURCES_H
#define BASE_SOURCES_H

#include "base/arena.h"

// Starts as {0}, and is freed with its arena. Several threads may use it at once.
typedef struct source_list {
    arena memory;
    struct source_file *root; // of a hash trie, whose links are set atomically
} source_list;

bool sources_add(source_list *sources, const char *path, tsr_error *error);

// Links are followed, so any name of a file finds it.
bool sources_include(const source_list *sources, const char *path);

#endif
