// An eight-wide bounding volume hierarchy over boxes: a mesh's triangles, or a scene's instances.
//
// Large ranges are split by the surface area heuristic. Small ones are split by count along their longest
// axis, which fills the leaves and keeps them round.
#ifndef MESH_BVH_H
#define MESH_BVH_H

#include "base/context.h"
#include "mesh/mesh.h"

enum { BVH_WIDTH = 8, BVH_MAX_DEPTH = 32 };

// The children side by side, for kernels.
typedef struct bvh_node {
    float low[3][BVH_WIDTH], high[3][BVH_WIDTH];
    uint32_t first[BVH_WIDTH], count[BVH_WIDTH]; // each child's run of `order`
    uint32_t child[BVH_WIDTH];                   // its node; 0 for a leaf
    int child_count;
} bvh_node;

// Node 0 is the root, and children come after their parents. Over no items, the root has no children.
typedef struct bvh {
    const bvh_node *nodes;
    uint32_t node_count;
    const uint32_t *order; // the items' numbers
    uint32_t item_count;
    const float *corners; // of a mesh that is not huge, the rows of each bvh_leaf in turn; else NULL
} bvh;

// A leaf's triangles side by side, for kernels: a row of `count` for each coordinate of each corner.
typedef struct bvh_leaf {
    const float *rows;
    const uint32_t *triangles;
    uint32_t count;
} bvh_leaf;

enum { LEAF_ROWS = 9, LEAF_ROOM = LEAF_ROWS * BVH_WIDTH };

typedef struct bvh_item {
    box bounds;
    uint32_t number;
} bvh_item;

// Reorders `items`. A leaf holds up to `leaf_size` of them.
bool bvh_build(pool *workers, arena *memory, bvh_item *items, uint32_t count, uint32_t leaf_size, bvh *tree,
               tsr_error *error);

// Over the mesh's triangles, with up to BVH_WIDTH in a leaf.
bool bvh_build_for_mesh(pool *workers, arena *memory, const mesh *shape, bvh *tree, tsr_error *error);

void bvh_fill_leaf(const mesh *shape, const uint32_t *triangles, uint32_t count, float *rows);

// If the tree does not keep the rows, they are written to `scratch`. Eight floats can be read from each.
static inline bvh_leaf bvh_leaf_at(const bvh *tree, const mesh *shape, const bvh_node *parent, uint32_t slot,
                                   float scratch[LEAF_ROOM]) {
    bvh_leaf leaf = {scratch, tree->order + parent->first[slot], parent->count[slot]};
    if (tree->corners) {
        leaf.rows = tree->corners + (size_t)LEAF_ROWS * parent->first[slot];
    } else {
        bvh_fill_leaf(shape, leaf.triangles, leaf.count, scratch);
    }
    return leaf;
}

static inline const float *leaf_row(bvh_leaf leaf, int corner, int axis) {
    return leaf.rows + (size_t)(3 * corner + axis) * leaf.count;
}

static inline box bvh_child_bounds(const bvh_node *parent, int slot) {
    return (box){{parent->low[0][slot], parent->low[1][slot], parent->low[2][slot]},
                 {parent->high[0][slot], parent->high[1][slot], parent->high[2][slot]}};
}

#endif
