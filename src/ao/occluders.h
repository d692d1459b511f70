// The world's bounding volume hierarchy, with what AO adds to it: a disc for each cluster.
#ifndef AO_OCCLUDERS_H
#define AO_OCCLUDERS_H

#include "ao/clusters.h"
#include "trace/world_bvh.h"

// How much of a triangle its alpha leaves, and where. It is measured when a receiver first needs it.
typedef struct alpha_cover {
    _Alignas(uint32_t) uint16_t size; // 1 + the root of the mean opacity, in ALPHA_SIZES; 0: not yet known
    uint8_t center[2];                // the weights of the second and third corners there, in UINT8_MAX
} alpha_cover;

enum { ALPHA_SIZES = 1 << 15 };

// For an instance that has area.
typedef struct occluder {
    const tree_clusters *clusters; // NULL unless discs were wanted
    alpha_cover *covers;           // then, of each triangle, unless the material is opaque
    vec3 axis_lengths;             // of its transform
    float most_stretch;            // bounds on the world length of a unit in object space
    float least_stretch;
    float volume_ratio; // its determinant, over the cube of most_stretch
    float opacity;      // the mean
} occluder;

typedef struct occluder_tree {
    const world *world;
    const world_bvh *bvh;
    const occluder *instances;     // one for each of the world's
    const tree_clusters *clusters; // of the top level; NULL unless discs were wanted
    uint64_t bytes;                // of all of this, with the hierarchy
} occluder_tree;

// Of the light that meets an instance, the share that it stops.
static inline float occluder_share(const occluder_tree *tree, uint32_t index) {
    return tree->instances[index].opacity * (1 - tree->bvh->instances[index].transmittance);
}

// It lasts as long as the world.
const occluder_tree *occluder_tree_prepare(tsr_context *context, const world *posed, bool with_discs,
                                           tsr_error *error);

#endif
