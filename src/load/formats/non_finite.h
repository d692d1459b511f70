// NaN and infinity in a file's vertices. Scanners write them where they saw nothing, and exporters as the
// normal of a face without area, so they are no sign of damage.
#ifndef LOAD_FORMATS_NON_FINITE_H
#define LOAD_FORMATS_NON_FINITE_H

#include "load/formats/draft.h"

// The vertices of points, or the two ends of each piece of line. `materials` follows them, and may be NULL.
typedef struct loose_vertices {
    uint32_t *vertices, *materials;
    size_t count;
} loose_vertices;

// What refers to a raw_mesh from outside it. Each may be NULL.
typedef struct raw_companions {
    loose_vertices *lines, *points;
    vec4 *face_colors;
} raw_companions;

// Leaves out whatever touches a position that is not finite, marks such normals as missing and zeroes such
// UVs and colours, with a warning that counts each. A mesh with no faces, lines or points is a cloud of its
// vertices. Fails if nothing is left.
bool non_finite_remove(model_draft *draft, raw_mesh *raw, raw_companions companions);

#endif
