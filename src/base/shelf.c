#include "base/shelf.h"

#include <string.h>

static shelf_entry *find_entry(const shelf *store, const char *key) {
    for (size_t i = 0; i < store->entries.count; i++) {
        if (strcmp(store->entries.items[i].key, key) == 0) {
            return &store->entries.items[i];
        }
    }
    return NULL;
}

static void destroy_entry(shelf_entry entry) {
    entry.destroy(entry.value);
    free(entry.key);
}

void *shelf_find(const shelf *store, const char *key) {
    const shelf_entry *entry = find_entry(store, key);
    return entry ? entry->value : NULL;
}

bool shelf_put(shelf *store, const char *key, void *value, void (*destroy)(void *value), tsr_error *error) {
    shelf_remove(store, key);
    const shelf_entry entry = {strdup(key), value, destroy};
    if (!entry.key || !ARRAY_PUSH(store->entries, entry, error)) {
        destroy_entry(entry);
        return FAIL(error, "out of memory");
    }
    return true;
}

void shelf_remove(shelf *store, const char *key) {
    shelf_entry *entry = find_entry(store, key);
    if (entry) {
        destroy_entry(*entry);
        const shelf_entry *last = &store->entries.items[--store->entries.count];
        memmove(entry, entry + 1, (size_t)(last - entry) * sizeof *entry);
    }
}

void shelf_free(shelf *store) {
    while (store->entries.count > 0) {
        destroy_entry(store->entries.items[--store->entries.count]);
    }
    ARRAY_FREE(store->entries);
}
