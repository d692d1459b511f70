// Something made from each mesh's triangles alone, such as a tree. Instances share it, and the cache keeps it
// for any later world that has the same triangles.
#ifndef TRACE_PER_MESH_H
#define TRACE_PER_MESH_H

#include "base/context.h"
#include "world/world.h"

typedef struct per_mesh_maker {
    const char *kind; // in the cache
    // For the mesh of this instance. It may be called from within a task.
    void *(*make)(const tsr_context *context, const void *user, uint32_t instance, arena *memory,
                  tsr_error *error);
    const void *user;
} per_mesh_maker;

// One result for each instance, in `memory`, which holds them; NULL for lines and points. The world's
// geometry fingerprint must have been taken.
const void *const *per_mesh_prepare(tsr_context *context, arena *memory, const world *posed,
                                    per_mesh_maker maker, tsr_error *error);

#endif
