// Forging an entry of the cache folder.
#ifndef SUPPORT_CACHE_ENTRY_H
#define SUPPORT_CACHE_ENTRY_H

#include "base/file.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

// Makes the last 8 of `bytes` the right checksum for the entry at `path`, whose name is its key.
static inline void cache_entry_seal(const char *path, char *bytes, size_t size) {
    const uint64_t key = strtoull(path_file_name(path), NULL, 16);
    const uint64_t checksum = hash_bytes(key, bytes, size - sizeof checksum);
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
}

#endif
