// Hashes of meshes and textures, which are large, so each is taken once and in pieces on the pool.
#ifndef WORLD_FINGERPRINT_MEMO_H
#define WORLD_FINGERPRINT_MEMO_H

#include "base/context.h"
#include "base/lookup.h"
#include "image/texture.h"
#include "mesh/mesh.h"

enum { MEMO_RESULTS = 3 };

typedef struct digest {
    uint64_t shape;  // a mesh's indices and positions
    uint64_t detail; // its other attributes, or all of a texture
} digest;

// The things that it knows must not change or be freed before it is.
typedef struct fingerprint_memo {
    arena *memory;
    lookup digests; // by address
    ARRAY(struct memo_piece) waiting;
    uint64_t results[MEMO_RESULTS];  // for its owner; 0 until they are known
    struct fingerprint_memo *scenes; // a frame's: the one for what lasts as long as the scene
} fingerprint_memo;

fingerprint_memo *fingerprint_memo_create(arena *memory, tsr_error *error);

// These note what is not yet known, for fingerprint_memo_settle.
bool fingerprint_memo_add_mesh(fingerprint_memo *memo, const mesh *shape, tsr_error *error);
bool fingerprint_memo_add_texture(fingerprint_memo *memo, const texture *image, tsr_error *error);

void fingerprint_memo_settle(fingerprint_memo *memo, pool *workers);

// NULL for what was never added.
const digest *fingerprint_memo_find(const fingerprint_memo *memo, const void *mesh_or_texture);

#endif
