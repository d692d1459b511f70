#include "ao/numbering.h"

#include "base/hash.h"

typedef struct numbering_slot {
    const void *thing;
    uint32_t number;
} numbering_slot;

bool numbering_create(numbering *numbers, arena *memory, size_t most_things, tsr_error *error) {
    size_t slot_count = 2;
    while (slot_count < 2 * most_things) {
        slot_count *= 2;
    }
    *numbers = (numbering){ARENA_NEW(memory, numbering_slot, slot_count, error), slot_count - 1, 0};
    return numbers->slots != NULL;
}

uint32_t numbering_find(numbering *numbers, const void *thing) {
    for (size_t place = hash_mix((uintptr_t)thing);; place++) {
        numbering_slot *slot = &numbers->slots[place & numbers->slot_mask];
        if (!slot->thing) {
            *slot = (numbering_slot){thing, numbers->count++};
        }
        if (slot->thing == thing) {
            return slot->number;
        }
    }
}
