// Each child of a tree's node as a disc: the ellipse that has the cluster's covariance and casts a shadow of
// the same mean area. A cluster that is not flat is an ellipsoid by the same rule.
//
// A thin cluster whose triangles run its whole length, like a pipe, is also a rod: a strip that faces the
// eye. Its ends may be far apart, so long as its girth is small beside its distance.
#ifndef AO_CLUSTERS_H
#define AO_CLUSTERS_H

#include "base/affine.h"
#include "mesh/bvh.h"

enum { XX, YY, ZZ, XY, XZ, YZ, SYMMETRIC_TERMS };

// Sums over a piece of surface, weighted by area.
typedef struct moments {
    double area;
    double mean[3];
    double covariance[SYMMETRIC_TERMS];
    double vector_area[3]; // as long as `area` for a flat sheet, and zero for a closed surface
    double own_share;      // of the covariance's trace, what lies within single triangles
} moments;

// Kernels gather it as three rows of four floats.
typedef struct cluster_disc {
    vec3 center;
    float radius;                 // the cluster is within this of its centre
    float shape[SYMMETRIC_TERMS]; // in radii: the squared half sides, as a matrix, of an outline's rectangle
    float rod_scale;              // a rod's half width is this many of those that `shape` gives
    // The upper halves of two floats.
    uint16_t layers; // of triangles that a ray through the outline meets, on average
    uint16_t girth;  // a rod is about this far from its axis, in radii
} cluster_disc;

// One for each bvh_node: what a walk tests, with the children side by side.
typedef struct node_bounds {
    float center[3][BVH_WIDTH];
    float radius[BVH_WIDTH];
    float normal[3][BVH_WIDTH];
    float thickness[BVH_WIDTH]; // the cluster is within this of the plane through its centre
} node_bounds;

// A bit for each of a node's children.
typedef struct node_kinds {
    uint8_t children, leaves;
    uint8_t sheets; // one layer without holes, so the disc's middle is solid
    uint8_t rods;
} node_kinds;

// A cluster's number is its parent's index times BVH_WIDTH, plus its slot.
typedef struct tree_clusters {
    const node_bounds *bounds;
    const node_kinds *kinds;
    const cluster_disc *discs; // by number
    moments whole;
} tree_clusters;

enum { CLUSTER_BYTES_PER_NODE = sizeof(node_bounds) + sizeof(node_kinds) + BVH_WIDTH * sizeof(cluster_disc) };

// What a tree's items are, for the fitting.
typedef struct cluster_source {
    const void *items;
    moments (*measure)(const void *items, const uint32_t *numbers, uint32_t count);
    // Raises `extent` to cover the items: x is the squared distance from `center`, y that along `normal`.
    void (*cover)(const void *items, const uint32_t *numbers, uint32_t count, vec3 center, vec3 normal,
                  vec2 *extent);
} cluster_source;

tree_clusters *clusters_fit(pool *workers, arena *memory, const bvh *tree, cluster_source source,
                            tsr_error *error);

cluster_source clusters_of_triangles(const mesh *shape);

moments moments_merge(moments a, moments b);

// The moments of a closed surface with the shape and the shadow of `surface` once it is placed, where
// each layer stops `opacity` of the light that meets it.
moments moments_place(moments surface, affine world_from_object, float opacity);

// The share that layers of one opacity stop together, fitted to rays through foliage: their sum where they
// are faint, and 1 where they are opaque. In between it can pass 1. For floats and for vectors of them.
#define LAYERED_OPACITY(opacity, layers)                                                                     \
    ((layers) * (opacity) / (1.0F + ((layers)-1.0F) * (opacity) * (opacity)))

static inline void cover_point(vec3 offset, vec3 normal, vec2 *extent) {
    extent->x = max_float(extent->x, vec3_dot(offset, offset));
    extent->y = max_float(extent->y, fabsf(vec3_dot(offset, normal)));
}

#endif
