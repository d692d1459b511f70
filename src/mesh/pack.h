// The last step in making a mesh: triangles in clusters, vertices in the order of their first use and without
// the unused ones, and bounds.
#ifndef MESH_PACK_H
#define MESH_PACK_H

#include "base/context.h"
#include "mesh/mesh.h"

// Packs a triangle mesh into `memory`. The draft's indices are left in a different order.
bool mesh_pack(const tsr_context *context, arena *memory, const mesh *draft, mesh *packed, tsr_error *error);

// The same for each of `part_count` runs of triangles, which must share no vertex. `starts` has one more
// entry.
bool mesh_pack_parts(const tsr_context *context, arena *memory, const mesh *draft, const uint32_t *starts,
                     uint32_t part_count, mesh *parts, tsr_error *error);

// For a draft that has been through mesh_order_triangles.
bool mesh_pack_ordered(const tsr_context *context, arena *memory, const mesh *draft, mesh *packed,
                       tsr_error *error);

#endif
