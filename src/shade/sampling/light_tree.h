// A binary tree over emitters, which chooses one in about the proportion that it lights a point. It follows
// Conty Estevez and Kulla, Importance sampling of many lights with adaptive tree splitting, 2018, without the
// splitting, and with each node cut through the middle of its longest side.
#ifndef SHADE_SAMPLING_LIGHT_TREE_H
#define SHADE_SAMPLING_LIGHT_TREE_H

#include "shade/sampling/emitters.h"

// Three rows of four words.
typedef struct light_node {
    vec3 center;
    float radius;
    vec3 axis;
    float normals_cosine; // every normal is within this angle of the axis,
    float power;
    float emission_cosine; // and light leaves within this one of a normal
    float range;           // from the bounding sphere
    int32_t children;      // the first of two; or for a leaf, ~ its emitter
} light_node;

// Node 0 is the root.
typedef struct light_tree {
    const light_node *nodes;
    const emitter *emitters;
    uint32_t emitter_count;
    int32_t lamps_root; // the node that has all the lamps and no triangle; -1 if no ray can hit one
    bool has_spheres, has_flat, has_varying;
    const int32_t *const *by_triangle; // for each instance, NULL or each triangle's emitter or -1
} light_tree;

// It lasts as long as the world.
const light_tree *light_tree_prepare(tsr_context *context, const world *posed, bool with_lamps,
                                     tsr_error *error);

#endif
