// base/wide.h's primitives, run on arrays so that a plain test can judge each instruction set's.
#ifndef SUPPORT_WIDE_PROBE_H
#define SUPPORT_WIDE_PROBE_H

#include "base/kernel.h"

#include <stdint.h>

// Each lane's results for its own `a` and `b`. Comparisons give 1 or 0.
typedef struct wide_arithmetic {
    float a[MAX_LANES], b[MAX_LANES];
    float min[MAX_LANES], max[MAX_LANES], saturated[MAX_LANES], root[MAX_LANES];
    float less[MAX_LANES], less_equal[MAX_LANES], equal[MAX_LANES];
    int32_t floor[MAX_LANES], nearest[MAX_LANES], int_min[MAX_LANES], int_max[MAX_LANES];
} wide_arithmetic;

typedef struct wide_movement {
    const float *table;
    int32_t index[MAX_LANES];
    uint32_t chosen; // lane i is bit i
    int lanes;
    uint32_t bits; // of the mask made from `chosen`
    int32_t packed[MAX_LANES];
    float single[MAX_LANES], pair[2][MAX_LANES], row[4][MAX_LANES];
} wide_movement;

KERNEL_DECLARE(void, probe_arithmetic, wide_arithmetic *all);

// Fills only the first `lanes` of each array.
KERNEL_DECLARE(void, probe_movement, wide_movement *all);

#endif
