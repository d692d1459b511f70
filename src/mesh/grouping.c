// Two passes, neither with atomics: chunks of items are dealt into blocks of keys, and then each block is
// sorted by one thread, within its cache.
#include "mesh/grouping.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BLOCKS = 512, MAX_CHUNKS = 128, MIN_CHUNK_ITEMS = 32768, MIN_BLOCK_ITEMS = 8192 };

typedef struct sorting {
    keyed_items items;
    grouping groups;
    int block_shift;
    uint32_t block_count;
    size_t grain, chunk_count;
    uint32_t *cursors; // by block, then by chunk
} sorting;

uint64_t counts_to_starts(uint32_t *counts, size_t length) {
    uint64_t total = 0;
    for (size_t i = 0; i < length; i++) {
        const uint32_t count = counts[i];
        counts[i] = (uint32_t)total;
        total += count;
    }
    return total;
}

static inline uint32_t key_of(const keyed_items *items, size_t item) {
    return items->aliases ? items->aliases[items->keys[item]] : items->keys[item];
}

static void count_chunk(void *job, size_t first, size_t end) {
    const sorting sort = *(const sorting *)job;
    uint32_t counts[2][MAX_BLOCKS] = {0}; // neighbours mostly share a block, and would wait for one counter
    for (size_t item = first; item < end; item++) {
        counts[item & 1][key_of(&sort.items, item) >> sort.block_shift]++;
    }
    for (uint32_t block = 0; block < sort.block_count; block++) {
        sort.cursors[block * sort.chunk_count + first / sort.grain] = counts[0][block] + counts[1][block];
    }
}

static void deal_chunk(void *job, size_t first, size_t end) {
    const sorting sort = *(const sorting *)job;
    uint32_t cursors[MAX_BLOCKS] = {0};
    for (uint32_t block = 0; block < sort.block_count; block++) {
        cursors[block] = sort.cursors[block * sort.chunk_count + first / sort.grain];
    }
    for (size_t item = first; item < end; item++) {
        sort.groups.members[cursors[key_of(&sort.items, item) >> sort.block_shift]++] = (uint32_t)item;
    }
}

static bool sort_block(void *job, size_t block, int worker, tsr_error *error) {
    (void)worker;
    const sorting sort = *(const sorting *)job;
    const uint32_t first = sort.cursors[block * sort.chunk_count];
    const uint32_t count = sort.cursors[(block + 1) * sort.chunk_count] - first;
    uint32_t *dealt = malloc((count + (size_t)1) * sizeof *dealt);
    if (!dealt) {
        return FAIL(error, "out of memory");
    }
    memcpy(dealt, sort.groups.members + first, count * sizeof *dealt);

    uint32_t *starts = sort.groups.starts;
    const size_t first_key = block << sort.block_shift;
    const size_t end_key =
        block + 1 < sort.block_count ? (block + 1) << sort.block_shift : sort.items.key_count;
    memset(starts + first_key, 0, (end_key - first_key) * sizeof *starts); // one page fault, not a read's too
    for (uint32_t i = 0; i < count; i++) {
        starts[key_of(&sort.items, dealt[i])]++;
    }
    uint32_t end = first;
    for (size_t key = first_key; key < end_key; key++) {
        starts[key] = end += starts[key];
    }
    for (uint32_t i = count; i-- > 0;) {
        sort.groups.members[--starts[key_of(&sort.items, dealt[i])]] = dealt[i];
    }
    free(dealt);
    return true;
}

bool grouping_create(const tsr_context *context, arena *memory, keyed_items items, grouping *groups,
                     tsr_error *error) {
    sorting sort = {.items = items, .grain = items.count / MAX_CHUNKS + MIN_CHUNK_ITEMS};
    sort.chunk_count = (items.count + sort.grain - 1) / sort.grain;
    while (items.key_count >> sort.block_shift >= MAX_BLOCKS ||
           items.key_count >> sort.block_shift > items.count / MIN_BLOCK_ITEMS + 1) {
        sort.block_shift++;
    }
    sort.block_count = (items.key_count >> sort.block_shift) + 1;

    arena scratch = {0};
    const size_t cursor_count = sort.block_count * sort.chunk_count + 1;
    sort.cursors = ARENA_NEW(&scratch, uint32_t, cursor_count, error);
    sort.groups.starts = ARENA_NEW(memory, uint32_t, items.key_count + (size_t)1, error);
    sort.groups.members = ARENA_NEW(memory, uint32_t, items.count, error);
    bool ok = sort.cursors && sort.groups.starts && sort.groups.members;
    if (ok) {
        pool_run_ranges(context->workers, items.count, sort.grain, count_chunk, &sort);
        counts_to_starts(sort.cursors, cursor_count);
        pool_run_ranges(context->workers, items.count, sort.grain, deal_chunk, &sort);
        sort.groups.starts[items.key_count] = items.count;
        ok = pool_try(context->workers, sort.block_count, sort_block, &sort, error);
    }
    arena_free(&scratch);
    *groups = sort.groups;
    return ok;
}

void grouping_release(arena *memory, grouping *groups) {
    arena_release(memory, groups->starts);
    arena_release(memory, groups->members);
    *groups = (grouping){0};
}
