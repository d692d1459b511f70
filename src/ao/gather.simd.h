// What the parts of a gather share: the walk over clusters, and the drawing of discs and of triangles.
//
// The walk only sorts clusters into lists. Those are drawn in batches, so that vectors are full and no
// look-up waits for a branch. Batches have the same size whatever LANES is, so the same directions are closed
// at each step of the walk.
#ifndef AO_GATHER_SIMD_H
#define AO_GATHER_SIMD_H

#include "ao/gather.h"
#include "ao/half_spaces.simd.h"

// An occluder that rises less than this share of its distance leaves the clearance as it is.
#define NOTICED_SLOPE 0.04F

// Local space has the eye at its origin and the normal along Z. Its unit is world_unit().
typedef struct gather {
    const gather_request *request;
    const half_spaces *table;
    const direction_set *directions; // the table's
    int word_count;                  // that hold any direction
    float lowest_slope;              // no direction rises less
    float per_world_unit;
    vec3 face_normal; // local
    float reach;      // local
    float clearance;  // local
    uint32_t open[MASK_MAX_WORDS];
} gather;

// Triangles that rise above the horizon, waiting to be drawn.
typedef struct triangle_batch {
    float offsets[3][3][BATCH_SIZE]; // of each corner from the eye, in the tree's space
    uint32_t triangles[BATCH_SIZE];  // only if the material has alpha, or sightings are wanted
    int count;
    float nearest; // none is nearer, in local units
} triangle_batch;

// One tree as the eye sees it.
typedef struct tree_view {
    const bvh *tree;
    const tree_clusters *clusters;
    const instance *placed; // NULL for the tree of instances
    uint32_t instance;
    vec3 eye;               // in the tree's space
    affine local_from_tree; // for offsets from the eye
    vec3 up, face_up;       // an offset's products with these are its heights above the two horizons
    float most_stretch, least_stretch; // local units for one of the tree's
    float volume_ratio;                // as in `occluder`
    float opacity;
    alpha_cover *covers; // as in `occluder`
} tree_view;

WIDE_INLINE wide_int load_words(const uint32_t *mask, int word) {
    return wide_int_load((const int32_t *)mask + word);
}

WIDE_INLINE uint32_t nonzero_lanes(wide_int words) {
    return wide_bits(wide_int_equal(words, wide_int_splat(0))) ^ ALL_LANE_BITS;
}

// LANES bits of a mask.
WIDE_INLINE uint32_t bits_at(const uint32_t *mask, int first) {
    return mask[(unsigned)first / 32] >> ((unsigned)first % 32) & ALL_LANE_BITS;
}

// Runs with `first` at the start of each run of LANES directions in the words that have a bit set.
#define FOR_EACH_RUN(first, state, mask)                                                                     \
    for (int first##_word = 0; first##_word < (state)->word_count; first##_word += LANES)                    \
        FOR_EACH_BIT (first##_lane, nonzero_lanes(load_words(mask, first##_word)))                           \
            for (int(first) = 32 * (first##_word + (int)first##_lane), first##_end = (first) + 32;           \
                 (first) < first##_end; (first) += LANES)

WIDE_INLINE void close_words(gather *state, int word, wide_int bits) {
    wide_int_store((int32_t *)state->open + word, load_words(state->open, word) & ~bits);
}

WIDE_INLINE void lower_clearance(gather *state, wide_float distance, wide_mask lanes) {
    FOR_EACH_BIT (lane, wide_bits(lanes & wide_less(distance, wide_splat(state->clearance)))) {
        state->clearance = min_float(state->clearance, distance[lane]);
    }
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

// One of the three rows of the cluster_disc of each number.
WIDE_INLINE void gather_disc_row(const tree_view *view, wide_int numbers, int row, wide_float columns[4]) {
    _Static_assert(sizeof(cluster_disc) == 12 * sizeof(float), "three rows of four");
    wide_gather_rows(&view->clusters->discs->center.x + 4 * row, (numbers + numbers + numbers) << 2, columns);
}

// Lists of clusters hold their numbers, and have room for LANES more, which this fills with a valid one.
WIDE_INLINE void pad_list(int32_t *numbers, int count) {
    wide_int_store(numbers + count, wide_int_splat(0));
}

// Walks the tree of instances, and those of the instances.
void KERNEL(gather_world)(gather *state);

void KERNEL(gather_discs)(gather *state, const tree_view *view, int32_t *numbers, int count);

// Draws the rods that are thin enough from here. Moves the others to the front, and returns their count.
int KERNEL(gather_rods)(gather *state, const tree_view *view, int32_t *numbers, int count);

// Adds a leaf's triangles to the batch, and draws that once it is nearly full. `nearest` is local.
void KERNEL(gather_leaf)(gather *state, const tree_view *view, int32_t number, float nearest,
                         triangle_batch *batch);

// Draws and empties the batch, and lowers the clearance to its triangles.
void KERNEL(gather_triangles)(gather *state, const tree_view *view, triangle_batch *batch);

#endif
