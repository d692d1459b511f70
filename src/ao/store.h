// A table that only grows, which any number of workers search and add to without locks: a hash trie, whose
// entries never move.
#ifndef AO_STORE_H
#define AO_STORE_H

#include "base/arena.h"

#include <stdint.h>
#include <string.h>

enum { STORE_KEY_WORDS = 5, STORE_ROOT_BITS = 16 };

typedef struct store_key {
    uint32_t words[STORE_KEY_WORDS];
} store_key;

// The first member of whatever is stored.
typedef struct store_entry {
    _Atomic(struct store_entry *) children[2];
    store_key key;
    uint32_t serial; // free for the owner's use between frames
} store_entry;

typedef struct store {
    arena *memory;
    _Atomic(store_entry *) *roots;
    struct store_chunk *chunks; // one for each worker
    atomic_uint_least64_t bytes;
    atomic_bool out_of_memory;
} store;

bool store_create(store *table, arena *memory, int workers, tsr_error *error);

// Zeroed room for an entry, or NULL with `out_of_memory` set.
void *store_allocate(store *table, int worker, size_t size);

// Publishes a finished entry, and returns it or the one with its key that got there first.
const void *store_add(store *table, store_entry *entry);

// Not while entries are being added.
void store_visit(store *table, void (*visit)(void *user, store_entry *entry), void *user);

static inline uint64_t store_hash(const store_key *key) {
    const uint64_t mixed = ((uint64_t)key->words[0] << 32 | key->words[1]) * 0x9e3779b97f4a7c15U +
                           ((uint64_t)key->words[2] << 32 | key->words[3]) * 0xbf58476d1ce4e5b9U +
                           key->words[4];
    return (mixed ^ mixed >> 29) * 0x94d049bb133111ebU;
}

// NULL if there is none.
static inline const void *store_find(const store *table, const store_key *key) {
    uint64_t hash = store_hash(key);
    store_entry *entry =
        atomic_load_explicit(&table->roots[hash >> (64 - STORE_ROOT_BITS)], memory_order_acquire);
    for (hash <<= STORE_ROOT_BITS; entry && memcmp(&entry->key, key, sizeof *key) != 0; hash <<= 1) {
        entry = atomic_load_explicit(&entry->children[hash >> 63], memory_order_acquire);
    }
    return entry;
}

#endif
