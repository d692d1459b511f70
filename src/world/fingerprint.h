// Hashes of what a world holds, wherever it came from. Keys in the cache are made of them.
//
// Each covers whole structs, less the members that are named as not mattering. So a new member is covered
// without a word here, and forgetting one costs time, never pixels.
#ifndef WORLD_FINGERPRINT_H
#define WORLD_FINGERPRINT_H

#include "base/context.h"
#include "world/world.h"

typedef enum fingerprint_kind {
    FINGERPRINT_GEOMETRY,  // what hides what: the meshes, their places, and what light their materials pass
    FINGERPRINT_CASTERS,   // the same, of only the instances that cast shadows
    FINGERPRINT_MATERIALS, // all of each instance's material, with its maps
} fingerprint_kind;

// Each is worked out once for a frame, and once for all if nothing moves.
bool world_fingerprint(tsr_context *context, const world *posed, fingerprint_kind kind, uint64_t *hash,
                       tsr_error *error);

// Of one instance's indices and positions, after FINGERPRINT_GEOMETRY.
uint64_t world_triangles_fingerprint(const world *posed, const instance *placed);

// Of meshes that a frame draws in place of the world's own, in order. Some may be NULL.
bool world_stand_ins_fingerprint(const tsr_context *context, const world *posed, const mesh *const *meshes,
                                 size_t count, uint64_t *hash, tsr_error *error);

// With the ambient light and the environment.
uint64_t world_lights_fingerprint(const world *posed);

// Geometry, materials and lights together.
bool world_whole_fingerprint(tsr_context *context, const world *posed, uint64_t *hash, tsr_error *error);

uint64_t camera_fingerprint(const camera *lens);

#endif
