// For any plane through the eye, the directions in front of it as a ready-made mask (Laine and Karras, Two
// methods for fast ray-cast ambient occlusion, 2010). A triangle is then a few look-ups, however large it is.
//
// Normals with z >= 0 lie on half an octahedron, unfolded into a square. The rest take the complement of
// their opposite's mask, so no direction slips between two triangles that share an edge.
#ifndef AO_HALF_SPACES_H
#define AO_HALF_SPACES_H

#include "ao/directions.h"

typedef struct half_spaces {
    direction_set directions;
    int side; // of the square: its planes are about a quarter as far apart as the directions
    uint32_t *masks;
} half_spaces;

// The context keeps the table until one of another size is asked for.
const half_spaces *half_spaces_prepare(tsr_context *context, arena *holder, int direction_count,
                                       tsr_error *error);

uint64_t half_spaces_bytes(const half_spaces *table);

// A pool task for one row of a half_spaces.
KERNEL_DECLARE(void, half_spaces_fill_row, void *table, size_t row, int worker);

#endif
