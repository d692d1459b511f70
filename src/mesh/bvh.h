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
} bvh;

typedef struct bvh_item {
    box bounds;
    uint32_t number;
} bvh_item;

// Reorders `items`. A leaf holds up to `leaf_size` of them.
bool bvh_build(pool *workers, arena *memory, bvh_item *items, uint32_t count, uint32_t leaf_size, bvh *tree,
               tsr_error *error);

// Over the mesh's triangles, with up to BVH_WIDTH in a leaf.
bool bvh_build_for_mesh(pool *workers, arena *memory, const mesh *shape, bvh *tree, tsr_error *error);

static inline box bvh_child_bounds(const bvh_node *parent, int slot) {
    return (box){{parent->low[0][slot], parent->low[1][slot], parent->low[2][slot]},
                 {parent->high[0][slot], parent->high[1][slot], parent->high[2][slot]}};
}

#endif
