// Each child of a tree's node as a disc: the ellipse that has the cluster's covariance and casts a shadow of
// the same mean area. A cluster that is not flat is an ellipsoid by the same rule.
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
} moments;

// One for each bvh_node, with the children side by side.
typedef struct node_discs {
    float center[3][BVH_WIDTH];
    float radius[BVH_WIDTH]; // the cluster is within this of its centre,
    float normal[3][BVH_WIDTH];
    float thickness[BVH_WIDTH];              // and within this of the plane through it
    float shape[SYMMETRIC_TERMS][BVH_WIDTH]; // the squares of the semi-axes as a matrix, in radii
    int32_t is_sheet[BVH_WIDTH];             // 1: one layer without holes, so the disc's middle is solid
} node_discs;

// What a tree's items are, for the fitting.
typedef struct cluster_source {
    const void *items;
    moments (*measure)(const void *items, const uint32_t *numbers, uint32_t count);
    // Raises `extent` to cover the items: x is the squared distance from `center`, y that along `normal`.
    void (*cover)(const void *items, const uint32_t *numbers, uint32_t count, vec3 center, vec3 normal,
                  vec2 *extent);
} cluster_source;

// Also gives the moments of the whole.
const node_discs *clusters_fit(pool *workers, arena *memory, const bvh *tree, cluster_source source,
                               moments *whole, tsr_error *error);

cluster_source clusters_of_triangles(const mesh *shape);

moments moments_merge(moments a, moments b);

// The moments of a closed surface with the shape and the shadow of `surface` once it is placed, where
// `opacity` of the light that meets it is stopped.
moments moments_place(moments surface, affine world_from_object, float opacity);

static inline void cover_point(vec3 offset, vec3 normal, vec2 *extent) {
    extent->x = max_float(extent->x, vec3_dot(offset, offset));
    extent->y = max_float(extent->y, fabsf(vec3_dot(offset, normal)));
}

#endif
