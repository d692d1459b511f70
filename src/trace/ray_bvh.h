// A world, ready for incoherent rays, which go through it one at a time (trace/closest_hit.simd.h).
//
// Entering an instance costs as much as several nodes, so a small world's triangles are all merged into one
// tree in world space. In a large world, each mesh of any size has a tree that its instances share.
#ifndef TRACE_RAY_BVH_H
#define TRACE_RAY_BVH_H

#include "trace/ray_tree.h"
#include "trace/world_bvh.h"

// An unused slot has NaN for corners.
typedef struct triangle_leaf {
    float corners[3][3][BVH_WIDTH]; // by axis, then corner
    uint32_t triangle[BVH_WIDTH];
} triangle_leaf;

typedef struct triangle_tree {
    const ray_node *nodes; // NULL if it is empty
    const triangle_leaf *leaves;
    const uint32_t *instances; // of the merged tree: BVH_WIDTH for each leaf
} triangle_tree;

typedef struct ray_instance {
    triangle_tree triangles;
    affine object_from_world; // for directions; for points, subtract its origin first
    uint32_t index;           // in the world
} ray_instance;

// What decides whether a ray stops at an instance's triangle.
enum {
    TRAIT_ONE_SIDED = 1, // a solid of glass never is, since it is seen from inside
    TRAIT_MASKED = 2,
    TRAIT_BLENDED = 4,
    TRAIT_SHADOW_ONLY = 8,
    TRAIT_CASTS_NO_SHADOW = 16,
    TRAIT_MIRRORED = 32,     // its transform reverses the winding
    TRAIT_TRANSMISSIVE = 64, // its material has some transmission
    TRAIT_NOT_TRANSMISSIVE = 128,
};

typedef struct ray_bvh {
    const world *world;
    triangle_tree merged;
    const ray_node *top;           // NULL if all is merged
    const ray_instance *instances; // one for each of its leaves
    const uint8_t *traits;         // for each of the world's instances
} ray_bvh;

// It lasts as long as the world.
const ray_bvh *ray_bvh_prepare(tsr_context *context, const world *posed, tsr_error *error);

#endif
