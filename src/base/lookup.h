// Finding things by a 64-bit hash of their name or content, in constant time.
#ifndef BASE_LOOKUP_H
#define BASE_LOOKUP_H

#include "base/error.h"
#include "base/hash.h"

#include <stdint.h>

// Starts as {0}.
typedef struct lookup {
    struct lookup_slot *slots;
    size_t count, capacity;
} lookup;

// NULL when there is none.
const void *lookup_find(const lookup *table, uint64_t hash);

// Replaces any earlier value. `value` is not NULL.
bool lookup_put(lookup *table, uint64_t hash, const void *value, tsr_error *error);

void lookup_free(lookup *table);

#endif
