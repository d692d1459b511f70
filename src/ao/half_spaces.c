#include "ao/half_spaces.h"

enum { MAX_SIDE = 192 }; // beyond this, a table is too large for the processor's caches

uint64_t half_spaces_bytes(const half_spaces *table) {
    return (uint64_t)table->side * (uint64_t)table->side * (uint64_t)table->directions.word_count *
           sizeof(uint32_t);
}

static half_spaces *create(const tsr_context *context, arena *memory, int direction_count, tsr_error *error) {
    half_spaces *table = ARENA_NEW(memory, half_spaces, 1, error);
    if (!table || !direction_set_create(&table->directions, memory, direction_count, true, error)) {
        return NULL;
    }
    table->side = min_int((int)sqrt(32.0 * direction_count), MAX_SIDE);
    table->masks = arena_allocate(memory, 1, half_spaces_bytes(table), error);
    if (!table->masks) {
        return NULL;
    }
    pool_run(context->workers, (size_t)table->side, KERNEL_FOR(context->isa, half_spaces_fill_row), table);
    return table;
}

const half_spaces *half_spaces_prepare(tsr_context *context, arena *holder, int direction_count,
                                       tsr_error *error) {
    const cache_key key = {"half spaces", (uint64_t)direction_count};
    cache_entry *entry = cache_open(&context->cache, holder, key, error);
    if (entry && !entry->value) {
        entry->value = create(context, &entry->memory, direction_count, error);
    }
    return entry ? entry->value : NULL;
}
