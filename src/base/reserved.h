// The `reserved` words of the public structs. Refusing what is in them lets later versions give them meaning.
#ifndef BASE_RESERVED_H
#define BASE_RESERVED_H

#include "base/arena.h"

static inline bool reserved_check(const uint64_t *words, size_t count, const char *type, tsr_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (words[i] != 0) {
            return FAIL_AS(
                TSR_ERROR_ARGUMENT, error,
                "a %s has 'reserved' words that are not 0; it was not initialised, or is for a later "
                "Tessera than " TSR_VERSION,
                type);
        }
    }
    return true;
}

// `given` points to a struct of this type.
#define RESERVED_CHECK(type, given, error)                                                                   \
    reserved_check((given)->reserved, COUNT_OF((given)->reserved), #type, error)

#endif
