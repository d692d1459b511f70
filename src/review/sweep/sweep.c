#include "review/sweep/sweep.h"

tsr_sweep *sweep_create(tsr_error *error) {
    tsr_sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep) {
        error_set(error, "out of memory");
    }
    return sweep;
}

bool sweep_make_room(tsr_sweep *sweep, tsr_error *error) {
    sweep->details = ARENA_NEW(&sweep->memory, row_detail, sweep->table.row_count, error);
    sweep->references = ARENA_NEW(&sweep->memory, sweep_reference, sweep->table.row_count, error);
    return sweep->details && sweep->references;
}

size_t sweep_find_reference(const tsr_sweep *sweep, uint64_t key) {
    size_t index = 0;
    while (index < sweep->reference_count && sweep->references[index].key != key) {
        index++;
    }
    return index;
}

void tsr_sweep_free(tsr_sweep *sweep) {
    if (sweep) {
        arena_free(&sweep->memory);
        free(sweep);
    }
}

const tsr_sweep_row *tsr_sweep_row_at(const tsr_sweep *sweep, size_t index) {
    return index < sweep->table.row_count ? &sweep->table.rows[index] : NULL;
}

size_t tsr_sweep_reference_count(const tsr_sweep *sweep) {
    return sweep->reference_count;
}

double tsr_sweep_target_error(const tsr_sweep *sweep) {
    return sweep->target_error;
}
