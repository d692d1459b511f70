// Numbers for things that are shared, such as the meshes of many instances, in order of first appearance.
#ifndef AO_NUMBERING_H
#define AO_NUMBERING_H

#include "base/arena.h"

#include <stdint.h>

typedef struct numbering {
    struct numbering_slot *slots;
    size_t slot_mask;
    uint32_t count;
} numbering;

bool numbering_create(numbering *numbers, arena *memory, size_t most_things, tsr_error *error);

// A thing that is new gets `count`, which then rises.
uint32_t numbering_find(numbering *numbers, const void *thing);

#endif
