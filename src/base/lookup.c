#include "base/lookup.h"

#include <stdlib.h>

typedef struct lookup_slot {
    uint64_t hash;
    const void *value; // NULL: free
} lookup_slot;

// The capacity is a power of two, and at least half of the slots are free.
static lookup_slot *slot_for(const lookup *table, uint64_t hash) {
    size_t index = hash & (table->capacity - 1);
    while (table->slots[index].value && table->slots[index].hash != hash) {
        index = (index + 1) & (table->capacity - 1);
    }
    return &table->slots[index];
}

static bool grow(lookup *table, tsr_error *error) {
    lookup larger = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) {
        return FAIL(error, "out of memory");
    }
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].value) {
            *slot_for(&larger, table->slots[i].hash) = table->slots[i];
        }
    }
    free(table->slots);
    *table = larger;
    return true;
}

const void *lookup_find(const lookup *table, uint64_t hash) {
    return table->capacity ? slot_for(table, hash)->value : NULL;
}

bool lookup_put(lookup *table, uint64_t hash, const void *value, tsr_error *error) {
    if (table->count * 2 >= table->capacity && !grow(table, error)) {
        return false;
    }
    lookup_slot *slot = slot_for(table, hash);
    table->count += !slot->value;
    *slot = (lookup_slot){hash, value};
    return true;
}

void lookup_free(lookup *table) {
    free(table->slots);
    *table = (lookup){0};
}
