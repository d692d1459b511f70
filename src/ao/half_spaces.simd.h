// Looking up planes in a table of half_spaces.
#ifndef AO_HALF_SPACES_SIMD_H
#define AO_HALF_SPACES_SIMD_H

#include "ao/directions.simd.h"
#include "ao/half_spaces.h"
#include "mesh/bvh.h"

// For a value of each of a node's children, or of a leaf's triangles, that wide stores fill.
enum { SLOT_ROOM = BVH_WIDTH > LANES ? BVH_WIDTH : LANES };

typedef struct plane_masks {
    int32_t offset[SLOT_ROOM]; // in words
    int32_t flip[SLOT_ROOM];   // all ones for the complement
} plane_masks;

// The normals may have any length.
WIDE_INLINE void find_planes(const half_spaces *table, wide_vec3 normal, int first, plane_masks *found) {
    const float last = (float)(table->side - 1);
    const wide_int flip = (wide_int)normal.z >> 31;
    const wide_float size = last / 2 / (wide_abs(normal.x) + wide_abs(normal.y) + wide_abs(normal.z));
    const wide_float scale = (wide_float)((wide_int)size ^ (flip & INT32_MIN));
    const wide_int row = wide_nearest_int(wide_clamp((normal.x + normal.y) * scale + last / 2, 0, last));
    const wide_int column = wide_nearest_int(wide_clamp((normal.x - normal.y) * scale + last / 2, 0, last));
    wide_int_store(found->offset + first, (row * table->side + column) * table->directions.word_count);
    wide_int_store(found->flip + first, flip);
}

// LANES words of one plane's mask.
WIDE_INLINE wide_int in_front_of(const half_spaces *table, const plane_masks *planes, uint32_t slot,
                                 int word) {
    return wide_int_load((const int32_t *)table->masks + planes->offset[slot] + word) ^ planes->flip[slot];
}

#endif
