// Looking up planes in a table of half_spaces.
#ifndef AO_HALF_SPACES_SIMD_H
#define AO_HALF_SPACES_SIMD_H

#include "ao/directions.simd.h"
#include "ao/half_spaces.h"

// As many triangles or discs are set up together, before any is drawn, so that their look-ups overlap.
enum { BATCH_SIZE = 32 };

typedef struct plane_masks {
    int32_t offset[BATCH_SIZE]; // in words
    int32_t flip[BATCH_SIZE];   // all ones for the complement
} plane_masks;

// For values from 0 to 2^22.
WIDE_INLINE wide_float nearest_whole(wide_float value) {
    return (value + 0x1p23F) - 0x1p23F;
}

// The normals may have any length.
WIDE_INLINE void find_planes(const half_spaces *table, wide_vec3 normal, int first, plane_masks *found) {
    const float side = (float)table->side;
    const float middle = (side - 1) / 2;
    const wide_int flip = (wide_int)normal.z >> 31;
    const wide_float size = middle / (wide_abs(normal.x) + wide_abs(normal.y) + wide_abs(normal.z));
    const wide_float scale = (wide_float)((wide_int)size ^ (flip & INT32_MIN));
    const wide_float row = nearest_whole((normal.x + normal.y) * scale + middle);
    const wide_float column = nearest_whole((normal.x - normal.y) * scale + middle);
    const wide_float place = wide_clamp(row * side + column, 0, side * side - 1);
    wide_int_store(found->offset + first, wide_truncate(place * (float)table->directions.word_count));
    wide_int_store(found->flip + first, flip);
}

// LANES words of one plane's mask.
WIDE_INLINE wide_int in_front_of(const uint32_t *words, const plane_masks *planes, int slot) {
    return wide_int_load((const int32_t *)words + planes->offset[slot]) ^ planes->flip[slot];
}

// The directions whose coordinate is from `low` to `high`, as offsets in words into the set's masks.
WIDE_INLINE void find_bracket(const direction_set *set, wide_float low, wide_float high, int32_t *low_offsets,
                              int32_t *high_offsets) {
    const float half = DIRECTION_STEPS / 2.0F;
    const float words = (float)set->word_count;
    const wide_float low_step = nearest_whole(wide_clamp(low * half + (half - 0.5F), 0, DIRECTION_STEPS));
    const wide_float high_step = nearest_whole(wide_clamp(high * half + (half + 0.5F), 0, DIRECTION_STEPS));
    wide_int_store(low_offsets, wide_truncate(low_step * words));
    wide_int_store(high_offsets, wide_truncate(high_step * words));
}

// LANES words of the directions whose coordinate on an axis is between two offsets.
WIDE_INLINE wide_int within_bracket(const direction_set *set, int axis, int32_t low, int32_t high, int word) {
    const int32_t *masks = (const int32_t *)set->below[axis] + word;
    return wide_int_load(masks + high) & ~wide_int_load(masks + low);
}

#endif
