#include "load/formats/spelling.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/platform/filesystem.h"

#include <string.h>

typedef struct folder_index {
    const char **names; // by their folded letters, and then by their bytes
    size_t count;
} folder_index;

static int folded_order(const char *a, const char *b) {
    while (*a && ascii_lower(*a) == ascii_lower(*b)) {
        a++, b++;
    }
    return (unsigned char)ascii_lower(*a) - (unsigned char)ascii_lower(*b);
}

static int index_order(const void *first, const void *second) {
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    const int folded = folded_order(a, b);
    return folded ? folded : strcmp(a, b);
}

static folder_index *read_index(arena *memory, const char *folder, tsr_error *error) {
    path_list names = {0};
    folder_index *index =
        folder_read(memory, folder, &names, error) ? ARENA_NEW(memory, folder_index, 1, error) : NULL;
    if (index) {
        *index = (folder_index){arena_copy(memory, names.items, names.count, sizeof *names.items, error),
                                names.count};
    }
    ARRAY_FREE(names);
    if (!index || !index->names) {
        return NULL;
    }
    qsort(index->names, index->count, sizeof *index->names, index_order);
    return index;
}

static const char *find(const folder_index *index, const char *name) {
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (folded_order(index->names[middle], name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < index->count && folded_order(index->names[low], name) == 0 ? index->names[low] : NULL;
}

bool spelling_correct(tsr_context *context, const char *folder, char *name) {
    arena holder = {0};
    tsr_error ignored; // the file is then reported as missing
    const uint64_t stamp = path_stamp(folder);
    cache_entry *entry =
        stamp ? cache_open(&context->cache, &holder, (cache_key){"folder", stamp}, &ignored) : NULL;
    if (entry && !entry->value) {
        entry->value = read_index(&entry->memory, folder, &ignored);
    }
    const char *found = entry && entry->value ? find(entry->value, name) : NULL;
    if (found) {
        memcpy(name, found, strlen(found) + 1);
    }
    arena_free(&holder);
    return found != NULL;
}
