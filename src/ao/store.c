#include "ao/store.h"

enum { CHUNK_BYTES = 1 << 16 };

typedef struct store_chunk {
    _Alignas(ARENA_ALIGNMENT) char *next;
    size_t left;
} store_chunk;

bool store_create(store *table, arena *memory, int workers, tsr_error *error) {
    *table = (store){.memory = memory};
    const size_t root_bytes = sizeof *table->roots << STORE_ROOT_BITS;
    table->bytes = root_bytes;
    table->roots = arena_allocate(table->memory, 1, root_bytes, error);
    table->chunks = table->roots ? ARENA_NEW(table->memory, store_chunk, (size_t)workers, error) : NULL;
    return table->chunks != NULL;
}

void *store_allocate(store *table, int worker, size_t size) {
    store_chunk *chunk = &table->chunks[worker];
    size = (size + _Alignof(store_entry) - 1) / _Alignof(store_entry) * _Alignof(store_entry);
    if (chunk->left < size) {
        tsr_error ignored;
        char *fresh = ARENA_NEW(table->memory, char, CHUNK_BYTES, &ignored);
        if (!fresh) {
            table->out_of_memory = true;
            return NULL;
        }
        *chunk = (store_chunk){fresh, CHUNK_BYTES};
        table->bytes += CHUNK_BYTES;
    }
    chunk->next += size;
    chunk->left -= size;
    return chunk->next - size;
}

const void *store_add(store *table, store_entry *entry) {
    uint64_t hash = store_hash(&entry->key);
    _Atomic(store_entry *) *link = &table->roots[hash >> (64 - STORE_ROOT_BITS)];
    for (hash <<= STORE_ROOT_BITS;; hash <<= 1) {
        store_entry *found = atomic_load(link);
        if (!found && atomic_compare_exchange_strong(link, &found, entry)) {
            return entry;
        }
        if (memcmp(&found->key, &entry->key, sizeof entry->key) == 0) {
            return found;
        }
        link = &found->children[hash >> 63];
    }
}

static void visit_from(store_entry *entry, void (*visit)(void *user, store_entry *entry), void *user) {
    for (; entry; entry = entry->children[1]) {
        visit(user, entry);
        visit_from(entry->children[0], visit, user);
    }
}

void store_visit(store *table, void (*visit)(void *user, store_entry *entry), void *user) {
    for (size_t i = 0; i < (size_t)1 << STORE_ROOT_BITS; i++) {
        visit_from(table->roots[i], visit, user);
    }
}
