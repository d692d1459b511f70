// `method: bunnell`, the classic (GPU Gems 2, chapter 14): the form factors of discs are summed, with far
// discs merged. A sum counts hidden layers too, so each further pass weights a disc by how open the last pass
// found it. Unlike in the original, each side of a disc occludes and has a weight of its own.
#ifndef AO_BUNNELL_H
#define AO_BUNNELL_H

#include "ao/gather.h"

// One for each bvh_node. Index 0 of a pair is the discs' fronts, and 1 their backs.
typedef struct merged_discs {
    float center[3][BVH_WIDTH];
    float radius[BVH_WIDTH]; // around the discs' centres
    float area[BVH_WIDTH];
    float facing[2][3][BVH_WIDTH]; // the weighted sum of areas along their normals
    float rounded[2][BVH_WIDTH];   // what cancels in that sum, as the area that it shows in any direction
} merged_discs;

typedef struct bunnell_tree {
    bvh discs; // one in each leaf
    merged_discs *merged;
    float disc_angle, reach;
    float unit; // about the scene's size; the areas above are in its square
} bunnell_tree;

// Makes the discs and runs all passes but the last, which is bunnell_sum. `settings` are resolved.
bool bunnell_build(const tsr_context *context, arena *memory, const occluder_tree *occluders,
                   const ao_settings *settings, bunnell_tree *tree, tsr_error *error);

KERNEL_DECLARE(gather_result, bunnell_sum, const bunnell_tree *tree, const surface_point *point);

#endif
