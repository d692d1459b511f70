#include "base/cache_folder.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

static uint64_t full_hash(cache_key key) {
    return hash_bytes(hash_pair(key.hash, TSR_PIXEL_REVISION), key.kind, strlen(key.kind));
}

static const char *entry_path(const tsr_context *context, arena *memory, cache_key key, tsr_error *error) {
    return arena_format(memory, error, "%s/%016" PRIx64 ".%s", context->options.cache_folder, full_hash(key),
                        key.kind);
}

// Follows the bytes in the file. It covers the key too, so a renamed file counts as damaged.
static uint64_t checksum(cache_key key, const void *bytes, size_t size) {
    return hash_bytes(full_hash(key), bytes, size);
}

bool cache_folder_read(const tsr_context *context, arena *memory, cache_key key, file_contents *entry) {
    tsr_error ignored;
    uint64_t stored;
    const char *path = context->options.cache_folder ? entry_path(context, memory, key, &ignored) : NULL;
    if (!path || !file_read(memory, path, entry, &ignored) || entry->size < sizeof stored) {
        return false;
    }
    entry->size -= sizeof stored;
    memcpy(&stored, entry->bytes + entry->size, sizeof stored);
    return stored == checksum(key, entry->bytes, entry->size);
}

bool cache_folder_write(const tsr_context *context, cache_key key, const void *bytes, size_t size,
                        tsr_error *error) {
    if (!context->options.cache_folder) {
        return true;
    }
    const uint64_t sum = checksum(key, bytes, size);
    arena scratch = {0};
    const char *path = entry_path(context, &scratch, key, error);
    char *contents = path ? ARENA_NEW(&scratch, char, size + sizeof sum, error) : NULL;
    if (contents) {
        memcpy(contents, bytes, size);
        memcpy(contents + size, &sum, sizeof sum);
    }
    const bool written = contents && tsr_write_file(path, contents, size + sizeof sum, error);
    arena_free(&scratch);
    return written || FAIL_WITHIN(error, "cannot write to the cache: ");
}
