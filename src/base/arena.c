#include "base/arena.h"

#include "base/platform/machine.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each allocation is a calloc of its own, so that sanitizers see its bounds and large ones come as untouched
// pages.
typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    void (*release)(void *thing); // may be NULL
    void *thing;
} arena_block;

enum { OVERHEAD = sizeof(arena_block) + 2 * (size_t)ARENA_ALIGNMENT };

static void *payload(arena_block *block) {
    char *start = (char *)(block + 1);
    return start + (-(uintptr_t)start & (ARENA_ALIGNMENT - 1));
}

static void add_block(arena *memory, arena_block *block, size_t size) {
    block->size = size;
    __atomic_fetch_add(&memory->bytes, size, __ATOMIC_RELAXED);
    block->older = __atomic_exchange_n(&memory->newest, block, __ATOMIC_RELAXED);
}

static void *allocate(arena *memory, size_t count, size_t size, bool zeroed, tsr_error *error) {
    const bool fits = size == 0 || count <= (PTRDIFF_MAX - OVERHEAD) / size;
    const size_t total = count * size + OVERHEAD;
    arena_block *block = !fits ? NULL : zeroed ? calloc(1, total) : malloc(total);
    if (!block) {
        error_set(error, "out of memory: could not get %.1f MiB", (double)count * (double)size / (1 << 20));
        return NULL;
    }
    prefer_huge_pages(block, count * size);
    *block = (arena_block){0};
    add_block(memory, block, total);
    return payload(block);
}

void *arena_allocate(arena *memory, size_t count, size_t size, tsr_error *error) {
    return allocate(memory, count, size, true, error);
}

void *arena_allocate_uninitialized(arena *memory, size_t count, size_t size, tsr_error *error) {
    return allocate(memory, count, size, false, error);
}

bool arena_defer(arena *memory, void (*release)(void *thing), void *thing, tsr_error *error) {
    arena_block *block = calloc(1, OVERHEAD);
    if (!block) {
        release(thing);
        return FAIL(error, "out of memory");
    }
    *block = (arena_block){.release = release, .thing = thing};
    add_block(memory, block, OVERHEAD);
    return true;
}

void *arena_copy(arena *memory, const void *items, size_t count, size_t size, tsr_error *error) {
    void *copy = arena_allocate(memory, count, size, error);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *arena_format(arena *memory, tsr_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = ARENA_NEW(memory, char, size, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_release(arena *memory, const void *allocation) {
    arena_block **link = &memory->newest;
    while (*link && payload(*link) != allocation) {
        link = &(*link)->older;
    }
    arena_block *found = *link;
    if (found) {
        *link = found->older;
        memory->bytes -= found->size;
        free(found);
    }
}

void arena_take(arena *memory, arena *from) {
    arena_block **end = &from->newest;
    while (*end) {
        end = &(*end)->older;
    }
    *end = memory->newest;
    memory->newest = from->newest;
    memory->bytes += from->bytes;
    *from = (arena){0};
}

void arena_free(arena *memory) {
    arena_block *block = memory->newest;
    *memory = (arena){0};
    while (block) {
        arena_block *older = block->older;
        if (block->release) {
            block->release(block->thing);
        }
        free(block);
        block = older;
    }
}
