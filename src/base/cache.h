// What a context keeps in memory from one call to the next, because it is costly to make again: models,
// textures, trees, shadow maps, AO and the states of simulations.
//
// An entry lives while the cache lists it or an arena holds it: a scene's, a frame's, or another entry's. So
// nobody releases one by hand, and nothing in use is ever freed. Past the budget, entries that nothing holds
// are dropped, the least recently used first.
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct cache_key {
    const char *kind; // a literal, such as "texture"
    uint64_t hash;    // of all that the value depends on
} cache_key;

typedef struct cache_entry {
    arena memory;
    void *value;    // in `memory`; NULL until its maker has finished it
    bool transient; // of one moment of something that moves: dropped once the next frame has not used it
} cache_entry;

typedef enum cache_call { CACHE_LOAD, CACHE_RENDER, CACHE_CALL_KINDS } cache_call;

// Starts as {0} with a budget.
typedef struct cache {
    uint64_t budget, bytes;
    struct cache_slot **buckets;
    size_t bucket_count, count, transient_count;
    struct cache_slot *newest, *oldest;
    uint64_t call;                           // counts those that have ended
    uint64_t latest_calls[CACHE_CALL_KINDS]; // 1 + the number of the last of each kind
    atomic_bool busy;
} cache;

// Finds the entry, or adds one without a value for the caller to fill, and makes `holder` hold it. Several
// threads may open entries at once.
cache_entry *cache_open(cache *store, arena *holder, cache_key key, tsr_error *error);

// NULL if there is none. It is not held, so it lasts only until the call ends.
void *cache_peek(const cache *store, cache_key key);

// For a value that is out of date. Whoever holds it keeps it.
void cache_remove(cache *store, cache_key key);

// Keeps to the budget after a call of the API. What the last load and the last render used stays whatever its
// size, so that a scene larger than the budget is no slower from frame to frame.
void cache_end_call(cache *store, cache_call kind);

// Drops what nothing holds, until at most `bytes` are left or nothing more can go.
void cache_trim(cache *store, uint64_t bytes);

void cache_free(cache *store);

#endif
