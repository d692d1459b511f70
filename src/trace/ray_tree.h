// An eight-wide bounding volume hierarchy laid out for single rays, after Wald et al., Embree: a kernel
// framework for efficient CPU ray tracing, 2014. Unlike mesh/bvh.h, which keeps its clusters round, it
// follows the surface area heuristic down to the leaves.
#ifndef TRACE_RAY_TREE_H
#define TRACE_RAY_TREE_H

#include "mesh/bvh.h"

#define RAY_LEAF 0x80000000U

// An unused slot has an empty box.
typedef struct ray_node {
    float planes[3][2][BVH_WIDTH]; // by axis: low, high
    uint32_t child[BVH_WIDTH];     // a node, or RAY_LEAF with a leaf's number
} ray_node;

typedef struct item_range {
    uint32_t first, count;
} item_range;

// Node 0 is the root. It is at most BVH_MAX_DEPTH deep.
typedef struct ray_tree {
    ray_node *nodes;
    uint32_t node_count;
    const item_range *leaves; // of the reordered items, in `scratch`
    uint32_t leaf_count;
} ray_tree;

static inline box ray_node_bounds(const ray_node *node, int slot) {
    return (box){{node->planes[0][0][slot], node->planes[1][0][slot], node->planes[2][0][slot]},
                 {node->planes[0][1][slot], node->planes[1][1][slot], node->planes[2][1][slot]}};
}

// Reorders `items`. A leaf holds up to `leaf_size` of them, and is taken to cost the same however full it is.
bool ray_tree_build(pool *workers, arena *memory, arena *scratch, bvh_item *items, uint32_t count,
                    uint32_t leaf_size, ray_tree *tree, tsr_error *error);

#endif
