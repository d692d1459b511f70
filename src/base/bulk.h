// Where most of some points are, whatever a few stray ones do; and whether that is too far out for floats.
#ifndef BASE_BULK_H
#define BASE_BULK_H

#include "base/dvector.h"

#include <stddef.h>

enum { BULK_POINTS = 256 };

typedef struct bulk {
    vec3 center;  // the median on each axis
    float radius; // two in three points are within this of it, on each axis
} bulk;

// Of up to BULK_POINTS, taken evenly from these. Any that are not finite are left out.
bulk bulk_of(const vec3 *points, size_t count);

// Whether things of this size at this place need an origin of their own: floats there have lost three bits or
// more, and steps of over a ten-thousandth of a unit.
static inline bool is_far_from_origin(vec3 place, float size) {
    return vec3_largest(vec3_abs(place)) >= max_float(1024, 8 * size);
}

#endif
