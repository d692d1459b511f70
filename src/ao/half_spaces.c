#include "ao/half_spaces.h"

#define SHELF_KEY "ao half spaces"

enum { MAX_SIDE = 192 }; // beyond this, a table is too large for the processor's caches

typedef struct kept_table {
    half_spaces table;
    arena memory;
} kept_table;

static void destroy_table(void *value) {
    kept_table *kept = value;
    arena_free(&kept->memory);
    free(kept);
}

uint64_t half_spaces_bytes(const half_spaces *table) {
    return (uint64_t)table->side * (uint64_t)table->side * (uint64_t)table->directions.word_count *
           sizeof(uint32_t);
}

const half_spaces *half_spaces_prepare(tsr_context *context, int direction_count, tsr_error *error) {
    kept_table *kept = shelf_find(&context->kept, SHELF_KEY);
    if (kept && kept->table.directions.count == direction_count) {
        return &kept->table;
    }
    kept = calloc(1, sizeof *kept);
    if (!kept) {
        error_set(error, "out of memory");
        return NULL;
    }
    half_spaces *table = &kept->table;
    table->side = min_int((int)sqrt(32.0 * direction_count), MAX_SIDE);
    if (direction_set_create(&table->directions, &kept->memory, direction_count, true, error)) {
        table->masks = arena_allocate(&kept->memory, 1, half_spaces_bytes(table), error);
    }
    if (!table->masks) {
        destroy_table(kept);
        return NULL;
    }
    pool_run(context->workers, (size_t)table->side, KERNEL_FOR(context->isa, half_spaces_fill_row), table);
    return shelf_put(&context->kept, SHELF_KEY, kept, destroy_table, error) ? table : NULL;
}

void half_spaces_forget(tsr_context *context) {
    shelf_remove(&context->kept, SHELF_KEY);
}
