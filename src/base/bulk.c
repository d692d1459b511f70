#include "base/bulk.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

static float ranked(float *values, size_t count, size_t rank) {
    qsort(values, count, sizeof *values, ascending);
    return values[rank] + 0.0F; // zeros of either sign sort as equals
}

bulk bulk_of(const vec3 *points, size_t count) {
    vec3 taken[BULK_POINTS];
    size_t kept = 0;
    for (size_t i = 0; i < count; i += (count + BULK_POINTS - 1) / BULK_POINTS) {
        taken[kept] = points[i];
        kept += vec3_is_finite(points[i]);
    }
    if (kept == 0) {
        return (bulk){0};
    }
    float values[BULK_POINTS];
    float medians[3];
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < kept; i++) {
            values[i] = vec3_component(taken[i], axis);
        }
        medians[axis] = ranked(values, kept, kept / 2);
    }
    const vec3 center = {medians[0], medians[1], medians[2]};
    for (size_t i = 0; i < kept; i++) {
        values[i] = vec3_largest(vec3_abs(vec3_subtract(taken[i], center)));
    }
    return (bulk){center, ranked(values, kept, 2 * kept / 3)};
}
