#include "base/array.h"

#include <stdint.h>

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size, tsr_error *error) {
    const size_t stepped = *capacity + *capacity / 2 + 16;
    const size_t grown = wanted > stepped ? wanted : stepped;
    void *moved = grown <= PTRDIFF_MAX / item_size ? realloc(items, grown * item_size) : NULL;
    if (!moved) {
        error_set(error, "out of memory: could not get %.1f MiB",
                  (double)grown * (double)item_size / (1 << 20));
        return items;
    }
    *capacity = grown;
    return moved;
}
