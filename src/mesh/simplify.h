// Simplification by edge collapse, and chains of levels of detail. The vertices that remain keep their
// positions and attributes. Errors are distances in the mesh's own units.
#ifndef MESH_SIMPLIFY_H
#define MESH_SIMPLIFY_H

#include "mesh/bvh.h"

// Collapsing stops at the first of the two limits, or when no edge can go. Outlines that are not locked are
// still kept as lines: their vertices move only along them.
typedef struct simplify_options {
    float ratio;     // of the triangles to keep; 0: as few as `max_error` allows
    float max_error; // FLT_MAX: any
    float max_turn;  // degrees that one collapse may turn a triangle's normal
    bool lock_borders, lock_uv_seams, lock_hard_edges;
} simplify_options;

// No limits, no locks, and a turn of 60 degrees.
simplify_options simplify_default_options(void);

typedef struct simplified_mesh {
    const mesh *shape;
    float error; // no vertex of the original is farther than this from the new surface
} simplified_mesh;

// Points, lines, and meshes that cannot lose a triangle come back as they are. The result is never empty.
bool mesh_simplify(const tsr_context *context, arena *memory, const mesh *original, simplify_options options,
                   simplified_mesh *result, tsr_error *error);

enum { MAX_DETAIL_LEVELS = 16 };

// Level 0 is the original, and each of the rest has about a third of the triangles of the one before.
typedef struct detail_chain {
    int level_count;
    simplified_mesh levels[MAX_DETAIL_LEVELS];
    bvh original_tree; // only if there are other levels
} detail_chain;

// The options' limits apply to the last level.
bool mesh_build_detail_chain(const tsr_context *context, arena *memory, const mesh *original,
                             simplify_options options, detail_chain *chain, tsr_error *error);

// The coarsest level whose error is at most `max_error`.
const mesh *detail_chain_choose(const detail_chain *chain, float max_error);

// The triangle of level 0 that is nearest to a point, for looking up what is known only there. The chain must
// have other levels.
uint32_t detail_chain_nearest_triangle(const detail_chain *chain, vec3 point);

#endif
