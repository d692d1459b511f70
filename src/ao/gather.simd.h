// What the two halves of a gather share: the walk over clusters, and the drawing of triangles.
#ifndef AO_GATHER_SIMD_H
#define AO_GATHER_SIMD_H

#include "ao/gather.h"
#include "ao/half_spaces.simd.h"

enum { BLOCKS_PER_WORD = 32 / LANES, MAX_BLOCKS = MASK_MAX_WORDS * BLOCKS_PER_WORD };

// An occluder that rises less than this share of its distance leaves the clearance as it is.
#define NOTICED_SLOPE 0.04F

// Local space has the eye at its origin and the normal along Z. Its unit is world_unit().
typedef struct gather {
    const gather_request *request;
    const half_spaces *table;
    const direction_set *directions; // the table's
    int word_count;                  // that hold any direction
    float per_world_unit;
    vec3 face_normal; // local
    float reach;      // local
    float clearance;  // local
    uint32_t open[MASK_MAX_WORDS];

    uint32_t in_hand[MASK_MAX_WORDS]; // the open directions that the cluster in hand may cover

    // The same as runs of LANES that hold any, once list_blocks has been called.
    int block_count;
    uint16_t block_first[MAX_BLOCKS + 1], block_bits[MAX_BLOCKS + 1];
} gather;

// One tree as the eye sees it.
typedef struct tree_view {
    const bvh *tree;
    const node_discs *discs;
    const instance *placed; // NULL for the tree of instances
    uint32_t instance;
    vec3 eye;                          // in the tree's space
    affine local_from_tree;            // for offsets from the eye
    float most_stretch, least_stretch; // local units for one of the tree's
    float volume_ratio;                // as in `occluder`
    float opacity;
} tree_view;

WIDE_INLINE wide_float sine_from_cosine(wide_float cosine) {
    return wide_sqrt(wide_at_least(1.0F - cosine * cosine, 0));
}

WIDE_INLINE wide_int load_words(const uint32_t *mask, int word) {
    return wide_int_load((const int32_t *)mask + word);
}

WIDE_INLINE uint32_t nonzero_lanes(wide_int words) {
    return wide_bits(wide_int_equal(words, wide_int_splat(0))) ^ ALL_LANE_BITS;
}

WIDE_INLINE void list_blocks(gather *state) {
    int count = 0;
    for (int word = 0; word < state->word_count; word += LANES) {
        FOR_EACH_BIT (lane, nonzero_lanes(load_words(state->in_hand, word))) {
            for (int part = 0; part < BLOCKS_PER_WORD; part++) {
                const uint32_t bits = state->in_hand[word + (int)lane] >> (part * LANES) & ALL_LANE_BITS;
                state->block_first[count] = (uint16_t)(32 * (word + (int)lane) + part * LANES);
                state->block_bits[count] = (uint16_t)bits;
                count += bits != 0;
            }
        }
    }
    state->block_count = count;
}

WIDE_INLINE void close_words(gather *state, int word, wide_int bits) {
    wide_int_store((int32_t *)state->open + word, load_words(state->open, word) & ~bits);
}

WIDE_INLINE void close_directions(gather *state, int first, uint32_t bits) {
    state->open[(unsigned)first / 32] &= ~(bits << ((unsigned)first % 32));
}

// Keeps a surface as the nearest in one direction, if it is. Lengths are local.
WIDE_INLINE void note_sighting(gather *state, int direction, float distance, uint32_t instance_index,
                               uint32_t triangle) {
    const sightings *nearest = state->request->nearest;
    if (distance / state->per_world_unit < nearest->distance[direction]) {
        nearest->distance[direction] = distance / state->per_world_unit;
        nearest->instance[direction] = instance_index;
        nearest->triangle[direction] = triangle;
    }
}

// Draws up to BVH_WIDTH triangles into the directions in hand, and lowers the clearance to them.
void KERNEL(gather_triangles)(gather *state, const tree_view *view, const uint32_t *triangles, int count);

#endif
