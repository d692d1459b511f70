// Cosine-weighted directions over the hemisphere around +Z, each one bit of a visibility mask.
#ifndef AO_DIRECTIONS_H
#define AO_DIRECTIONS_H

#include "base/kernel.h"
#include "trace/hit.h"

enum {
    MASK_MAX_WORDS = AO_MAX_DIRECTIONS / 32,
    DIRECTION_STEPS = 128, // of a coordinate, from -1 to 1
};

// A direction's slopes, which give the gradient, and its coordinates, which give the bent normal.
enum { SLOPE_X, SLOPE_Y, BEND_X, BEND_Y, BEND_Z, DIRECTION_TERMS, TERM_UNIT = 4096 };

#define GOLDEN_ANGLE_DEGREES 137.50776405003785
#define OPEN_MEAN_COSINE (2.0F / 3) // the length of the mean direction when nothing is blocked

// A Fibonacci spiral, ordered so that each aligned run of 4, 8 or 16 is compact.
typedef struct direction_set {
    int count;
    int word_count; // of a mask; a multiple of MAX_LANES, as is the room in each array
    const float *coordinate[3];

    // Only with masks. For X and Y, DIRECTION_STEPS + 1 of them: the directions whose coordinate is below
    // each step. Four pick out the directions within a rectangle.
    const uint32_t *below[2];
    const int32_t *terms[DIRECTION_TERMS]; // what each adds to the sums of a gather, in TERM_UNITs
} direction_set;

bool direction_set_create(direction_set *set, arena *memory, int count, bool with_masks, tsr_error *error);

static inline vec3 direction_at(const direction_set *set, size_t index) {
    return (vec3){set->coordinate[0][index], set->coordinate[1][index], set->coordinate[2][index]};
}

// Axes with Z along the point's normal, spun about it by an angle that `seed` chooses.
affine frame_around(const surface_point *point, uint64_t seed);

// The same in two steps, for points that share a spin: its cosine and sine.
vec2 spin_of(uint64_t seed);
affine frame_with_spin(const surface_point *point, vec2 spin);

#endif
