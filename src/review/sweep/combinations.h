// The settings of a sweep's rows: the product of the varied keys' values.
#ifndef REVIEW_SWEEP_COMBINATIONS_H
#define REVIEW_SWEEP_COMBINATIONS_H

#include "base/arena.h"
#include "tessera/review.h"

typedef struct combinations {
    const char *const *keys;
    size_t key_count;
    tsr_sweep_row *rows; // with their labels and settings; the last key changes fastest
    size_t row_count;
} combinations;

// With nothing varied, the rows are the usual choices for the truth.
bool combinations_make(arena *memory, const char *const *varied, size_t varied_count, tsr_sweep_truth truth,
                       combinations *made, tsr_error *error);

// NULL if the row does not set the key.
const char *row_value(const tsr_sweep_row *row, const char *key);

#endif
