// Items listed by key, such as the corners at each vertex: a stable, parallel counting sort.
#ifndef MESH_GROUPING_H
#define MESH_GROUPING_H

#include "base/context.h"

#include <stdint.h>

// Item i has the key keys[i], or aliases[keys[i]] if there are aliases.
typedef struct keyed_items {
    const uint32_t *keys;
    const uint32_t *aliases;
    uint32_t count, key_count;
} keyed_items;

// The items with key k are members[starts[k]] to members[starts[k + 1] - 1], in rising order.
typedef struct grouping {
    uint32_t *starts, *members;
} grouping;

bool grouping_create(const tsr_context *context, arena *memory, keyed_items items, grouping *groups,
                     tsr_error *error);
void grouping_release(arena *memory, grouping *groups);

// Replaces each count by the sum of those before it, and returns the sum of all.
uint64_t counts_to_starts(uint32_t *counts, size_t length);

#endif
