// Memory that is freed together: a scene's, a frame's, or one function's scratch.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/error.h"

#include <stdatomic.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// For items that may be NULL when there are none: C leaves even NULL + 0 undefined.
#define END_OF(items, count) ((count) > 0 ? (items) + (count) : (items))

// Allocations start on a cache line, and a wide load may read this far past their end.
enum { ARENA_ALIGNMENT = 64 };

// Starts as {0}. Several threads may allocate from one arena at once.
typedef struct arena {
    struct arena_block *newest; // exchanged atomically; Clang 14 could not start an _Atomic pointer as {0}
    size_t bytes;               // of all its allocations; changed atomically
} arena;

// Zeroed memory, or NULL with the error set. A count of 0 succeeds.
void *arena_allocate(arena *memory, size_t count, size_t size, tsr_error *error);
#define ARENA_NEW(memory, type, count, error) ((type *)arena_allocate(memory, count, sizeof(type), error))

// For what is large and made for every frame: calloc clears reused memory on one thread, needed or not.
void *arena_allocate_uninitialized(arena *memory, size_t count, size_t size, tsr_error *error);

void *arena_copy(arena *memory, const void *items, size_t count, size_t size, tsr_error *error);
char *arena_format(arena *memory, tsr_error *error, const char *format, ...) PRINTF_LIKE(3);

// Calls `release` when the arena is freed, before the allocations so far are; on failure, calls it at once.
bool arena_defer(arena *memory, void (*release)(void *thing), void *thing, tsr_error *error);

// Frees one allocation early. No other thread may be using the arena.
void arena_release(arena *memory, const void *allocation);

// Moves all that `from` holds. No other thread may be using either.
void arena_take(arena *memory, arena *from);

// Frees everything; the arena can be used again.
void arena_free(arena *memory);

#endif
