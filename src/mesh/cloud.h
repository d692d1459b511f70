// Large point clouds, in clusters and patches as triangles are. Each point stands for the two triangles of
// its sprite, so a cluster has half as many.
#ifndef MESH_CLOUD_H
#define MESH_CLOUD_H

#include "base/context.h"
#include "mesh/mesh.h"

enum {
    CLUSTER_POINTS = CLUSTER_TRIANGLES / 2,
    PATCH_POINTS = PATCH_TRIANGLES / 2,
    CLOUD_LEAST_POINTS = 1 << 17, // fewer take little memory as a mesh of sprites
};

static inline uint32_t cloud_patch_count(const mesh *cloud) {
    return (cloud->primitive_count + PATCH_POINTS - 1) / PATCH_POINTS;
}

// For a mesh of points that has one for each vertex, and its bounds: orders its indices so that runs are
// compact, and sets its patches. It leaves a small one as it is.
bool cloud_cluster(const tsr_context *context, arena *memory, mesh *cloud, tsr_error *error);

// Sets the patches, for the points in their present order.
bool cloud_bound(const tsr_context *context, arena *memory, mesh *cloud, tsr_error *error);

#endif
