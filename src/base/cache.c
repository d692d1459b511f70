#include "base/cache.h"

#include "base/hash.h"

#include <stdlib.h>

typedef struct cache_slot {
    cache_entry entry;
    uint64_t hash;  // of the key's kind too
    uint64_t call;  // 1 + the number of the last call that opened it
    uint64_t bytes; // as last counted
    bool counted_transient;
    atomic_size_t references; // the cache's own, and one for each hold
    struct cache_slot *next_in_bucket, *newer, *older;
} cache_slot;

static uint64_t hash_key(cache_key key) {
    return hash_text(key.hash, key.kind);
}

static void release(void *held) {
    cache_slot *slot = held;
    if (--slot->references == 0) {
        arena_free(&slot->entry.memory);
        free(slot);
    }
}

// The link that points to the slot with this hash, or the end of its bucket.
static cache_slot **link_to(const cache *store, uint64_t hash) {
    cache_slot **link = &store->buckets[hash & (store->bucket_count - 1)];
    while (*link && (*link)->hash != hash) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static cache_slot *find(const cache *store, uint64_t hash) {
    return store->count > 0 ? *link_to(store, hash) : NULL;
}

static void leave_order(cache *store, const cache_slot *slot) {
    *(slot == store->newest ? &store->newest : &slot->newer->older) = slot->older;
    *(slot == store->oldest ? &store->oldest : &slot->older->newer) = slot->newer;
}

static void become_newest(cache *store, cache_slot *slot) {
    slot->call = store->call + 1;
    slot->newer = NULL;
    slot->older = store->newest;
    *(store->newest ? &store->newest->newer : &store->oldest) = slot;
    store->newest = slot;
}

static void drop(cache *store, cache_slot *slot) {
    *link_to(store, slot->hash) = slot->next_in_bucket;
    leave_order(store, slot);
    store->count--;
    store->transient_count -= slot->counted_transient;
    store->bytes -= slot->bytes;
    release(slot);
}

static bool make_room(cache *store) {
    if (store->count < store->bucket_count) {
        return true;
    }
    const size_t bucket_count = store->count > 0 ? 2 * store->count : 16;
    cache_slot **buckets = calloc(bucket_count, sizeof(cache_slot *));
    if (!buckets) {
        return false;
    }
    free(store->buckets);
    store->buckets = buckets;
    store->bucket_count = bucket_count;
    for (cache_slot *slot = store->newest; slot; slot = slot->older) {
        cache_slot **bucket = &buckets[slot->hash & (bucket_count - 1)];
        slot->next_in_bucket = *bucket;
        *bucket = slot;
    }
    return true;
}

// Adds a reference.
static cache_slot *find_or_add(cache *store, uint64_t hash) {
    cache_slot *slot = find(store, hash);
    if (slot) {
        leave_order(store, slot);
    } else {
        slot = make_room(store) ? calloc(1, sizeof *slot) : NULL;
        if (!slot) {
            return NULL;
        }
        slot->hash = hash;
        slot->references = 1;
        *link_to(store, hash) = slot;
        store->count++;
    }
    become_newest(store, slot);
    slot->references++;
    return slot;
}

cache_entry *cache_open(cache *store, arena *holder, cache_key key, tsr_error *error) {
    const uint64_t hash = hash_key(key);
    while (atomic_exchange_explicit(&store->busy, true, memory_order_acquire)) {
    }
    cache_slot *slot = find_or_add(store, hash);
    atomic_store_explicit(&store->busy, false, memory_order_release);
    if (!slot) {
        error_set(error, "out of memory");
        return NULL;
    }
    return arena_defer(holder, release, slot, error) ? &slot->entry : NULL;
}

void *cache_peek(const cache *store, cache_key key) {
    const cache_slot *slot = find(store, hash_key(key));
    return slot ? slot->entry.value : NULL;
}

void cache_remove(cache *store, cache_key key) {
    cache_slot *slot = find(store, hash_key(key));
    if (slot) {
        drop(store, slot);
    }
}

// Only an entry that this call has opened can have grown. One that was never finished goes.
static void count_opened(cache *store) {
    for (cache_slot *slot = store->newest, *older; slot && slot->call > store->call; slot = older) {
        older = slot->older;
        const uint64_t bytes = sizeof *slot + slot->entry.memory.bytes;
        store->bytes += bytes - slot->bytes;
        store->transient_count += (size_t)slot->entry.transient - (size_t)slot->counted_transient;
        slot->bytes = bytes;
        slot->counted_transient = slot->entry.transient;
        if (!slot->entry.value) {
            drop(store, slot);
        }
    }
}

static bool is_recent(const cache *store, const cache_slot *slot) {
    return slot->call == store->latest_calls[CACHE_LOAD] || slot->call == store->latest_calls[CACHE_RENDER];
}

// An entry that goes may leave older ones unheld, so this goes round until none does.
static void evict(cache *store, uint64_t bytes, bool spare_recent) {
    for (size_t before = SIZE_MAX; store->count < before;) {
        before = store->count;
        for (cache_slot *slot = store->oldest, *newer;
             slot && (store->bytes > bytes || store->transient_count > 0); slot = newer) {
            newer = slot->newer;
            const bool recent = is_recent(store, slot);
            const bool unwanted =
                store->bytes > bytes ? !(recent && spare_recent) : slot->entry.transient && !recent;
            if (unwanted && slot->references == 1) {
                drop(store, slot);
            }
        }
    }
}

void cache_end_call(cache *store, cache_call kind) {
    count_opened(store);
    store->latest_calls[kind] = ++store->call;
    evict(store, store->budget, true);
}

void cache_trim(cache *store, uint64_t bytes) {
    count_opened(store);
    evict(store, bytes, false);
}

void cache_free(cache *store) {
    for (cache_slot *slot = store->newest, *older; slot; slot = older) {
        older = slot->older;
        release(slot);
    }
    free(store->buckets);
}
