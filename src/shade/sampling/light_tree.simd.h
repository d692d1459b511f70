// Choosing an emitter for each of several points.
#ifndef SHADE_SAMPLING_LIGHT_TREE_SIMD_H
#define SHADE_SAMPLING_LIGHT_TREE_SIMD_H

#include "base/wide_vector.h"
#include "shade/sampling/light_tree.h"

typedef struct lit_point {
    wide_vec3 position;
    wide_vec3 normal; // unit; zero if light counts from all around
} lit_point;

typedef struct emitter_choice {
    wide_int emitter;
    wide_float chance;   // 0 where none reaches the point
    wide_float leftover; // what is left of the random number: again uniform in [0, 1), but coarser
} emitter_choice;

// The tree must have an emitter.
emitter_choice KERNEL(light_tree_choose)(const light_tree *tree, const lit_point *point, wide_float u);

// That it chooses these emitters.
wide_float KERNEL(light_tree_chance)(const light_tree *tree, const lit_point *point, wide_int chosen);

#endif
