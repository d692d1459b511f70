// Growing arrays, for results whose size is not known beforehand.
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/error.h"

#include <stdlib.h>

// Starts as {0}; free it with ARRAY_FREE.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */                    \
        size_t count, capacity;                                                                              \
    }

// Makes room for `wanted` items in all; false when memory runs out. Evaluates its arguments more than once.
#define ARRAY_RESERVE(array, wanted, error)                                                                  \
    ((wanted) <= (array).capacity ||                                                                         \
     ((array).items = array_grow((array).items, &(array).capacity, wanted, ARRAY_ITEM_SIZE(array), error),   \
      (wanted) <= (array).capacity))

// Appends one item; false when memory runs out.
#define ARRAY_PUSH(array, item, error)                                                                       \
    (ARRAY_RESERVE(array, (array).count + 1, error) && ((array).items[(array).count++] = (item), true))

#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

#define ARRAY_ITEM_SIZE(array) sizeof(__typeof__(*(array).items))

// Returns the items' new place; on failure, their old one with the capacity unchanged.
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size, tsr_error *error);

#endif
