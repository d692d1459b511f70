// Directions a vector at a time.
#ifndef AO_DIRECTIONS_SIMD_H
#define AO_DIRECTIONS_SIMD_H

#include "ao/directions.h"
#include "base/wide_vector.h"

// The room past the last direction holds zeros.
WIDE_INLINE wide_vec3 directions_at(const direction_set *set, int first) {
    return (wide_vec3){wide_load(set->coordinate[0] + first), wide_load(set->coordinate[1] + first),
                       wide_load(set->coordinate[2] + first)};
}

// Sums over directions are of integers, which no order of lanes can change.
WIDE_INLINE int32_t sum_lanes(wide_int values) {
    int32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum += values[lane];
    }
    return sum;
}

#endif
