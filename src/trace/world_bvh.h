// A world as a bounding volume hierarchy of two levels: one for each mesh, shared by its instances, under
// one of instances. Rays and AO's discs use the same ones.
#ifndef TRACE_WORLD_BVH_H
#define TRACE_WORLD_BVH_H

#include "mesh/bvh.h"
#include "world/world.h"

typedef struct instance_bvh {
    const bvh *triangles;     // NULL for lines and points
    bool has_area;            // it has triangles, and a transform that leaves them some
    affine world_from_object; // the instance's, but with an inverse
    affine object_from_world; // for directions; subtract the origin above from a point first
    float
        transmittance; // the share of RAYS_SEE_ALL that go through it, however many of its surfaces they meet
} instance_bvh;

// Which instances a ray can hit. None hits lines, points or `shadow_only` surfaces.
typedef enum ray_kind {
    RAYS_SEE_ALL,     // for ambient light, which glass stops in part
    RAYS_SEEK_LIGHTS, // only those that cast shadows; and a one-sided face only if the light sees its front
    RAYS_SEEK_GLASS,  // the casters of glass, which the last leaves out; whatever their alpha
} ray_kind;

typedef struct world_bvh {
    const world *world;
    ray_kind rays;
    const instance_bvh *instances; // one for each of the world's
    bvh top;                       // with one instance in each leaf
    uint64_t fingerprint;          // of the world's geometry
} world_bvh;

// It lasts as long as the world.
const world_bvh *world_bvh_prepare(tsr_context *context, const world *posed, ray_kind rays, tsr_error *error);

// A mesh that is flattened along one of its axes still has area, so that axis gets a hair's length.
affine invertible_transform(const instance *placed);

// Widened by what rounding can move a point on its way into object space.
box padded_world_bounds(affine world_from_object, const mesh *shape);

static inline bool instance_occludes(const instance *placed) {
    return placed->mesh->topology == MESH_TRIANGLES && !placed->material->shadow_only;
}

#endif
