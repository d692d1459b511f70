// Triangulating one polygon in the plane.
#ifndef MESH_EAR_CLIPPING_H
#define MESH_EAR_CLIPPING_H

#include "base/error.h"
#include "base/vector.h"

// Positive where a, b, c turn counter-clockwise.
static inline double turn_of(vec2 a, vec2 b, vec2 c) {
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y) -
           ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

// Writes count - 2 triangles, as indices into `outline`, whatever its shape. They cover it exactly if it runs
// counter-clockwise and does not cross itself; it may touch itself and repeat points.
bool clip_ears(const vec2 *outline, uint32_t count, uint32_t *triangles, tsr_error *error);

#endif
