#include "world/fingerprint_memo.h"

#include "base/hash.h"

enum { PIECE_BYTES = 1 << 18, PIECES_PER_TASK = 8 };

typedef struct memo_piece {
    const char *bytes;
    size_t size;
    uint64_t hash, *total;
} memo_piece;

typedef struct stream {
    const void *bytes; // may be NULL
    size_t size;
} stream;

static void free_tables(void *value) {
    fingerprint_memo *memo = value;
    lookup_free(&memo->digests);
    ARRAY_FREE(memo->waiting);
}

fingerprint_memo *fingerprint_memo_create(arena *memory, tsr_error *error) {
    fingerprint_memo *memo = ARENA_NEW(memory, fingerprint_memo, 1, error);
    if (memo) {
        memo->memory = memory;
    }
    return memo && arena_defer(memory, free_tables, memo, error) ? memo : NULL;
}

const digest *fingerprint_memo_find(const fingerprint_memo *memo, const void *mesh_or_texture) {
    return lookup_find(&memo->digests, hash_mix((uintptr_t)mesh_or_texture));
}

static bool add_streams(fingerprint_memo *memo, const stream *streams, size_t count, uint64_t *total,
                        tsr_error *error) {
    for (size_t i = 0; i < count; i++) {
        const size_t size = streams[i].bytes ? streams[i].size : 0;
        *total = hash_pair(*total, size);
        for (size_t done = 0; done < size; done += PIECE_BYTES) {
            const memo_piece next = {.bytes = (const char *)streams[i].bytes + done,
                                     .size = size - done < PIECE_BYTES ? size - done : PIECE_BYTES,
                                     .total = total};
            if (!ARRAY_PUSH(memo->waiting, next, error)) {
                return false;
            }
        }
    }
    return true;
}

bool fingerprint_memo_add_mesh(fingerprint_memo *memo, const mesh *shape, tsr_error *error) {
    if (fingerprint_memo_find(memo, shape)) {
        return true;
    }
    const size_t corners = shape->topology == MESH_TRIANGLES ? 3 : shape->topology == MESH_LINES ? 2 : 1;
    const size_t vertices = shape->vertex_count;
    const stream primitives[] = {{&shape->topology, sizeof shape->topology},
                                 {shape->indices, shape->primitive_count * corners * sizeof(uint32_t)},
                                 {shape->positions, vertices * sizeof(vec3)}};
    const stream attributes[] = {{shape->normals, vertices * sizeof(vec3)},
                                 {shape->uvs[0], vertices * sizeof(vec2)},
                                 {shape->uvs[1], vertices * sizeof(vec2)},
                                 {shape->tangents, vertices * sizeof(vec4)},
                                 {shape->colors, vertices * sizeof(vec4)}};
    digest *sums = ARENA_NEW(memo->memory, digest, 1, error);
    return sums && add_streams(memo, primitives, COUNT_OF(primitives), &sums->shape, error) &&
           add_streams(memo, attributes, COUNT_OF(attributes), &sums->detail, error) &&
           lookup_put(&memo->digests, hash_mix((uintptr_t)shape), sums, error);
}

bool fingerprint_memo_add_texture(fingerprint_memo *memo, const texture *image, tsr_error *error) {
    if (fingerprint_memo_find(memo, image)) {
        return true;
    }
    // The other levels follow from the first.
    const stream parts[] = {
        {&image->options, sizeof image->options},
        {&image->width, sizeof image->width},
        {image->texels, (size_t)(image->width + 2) * (size_t)(image->height + 2) * sizeof *image->texels}};
    digest *sums = ARENA_NEW(memo->memory, digest, 1, error);
    return sums && add_streams(memo, parts, COUNT_OF(parts), &sums->detail, error) &&
           lookup_put(&memo->digests, hash_mix((uintptr_t)image), sums, error);
}

static void hash_pieces(void *job, size_t first, size_t end) {
    memo_piece *pieces = job;
    for (size_t i = first; i < end; i++) {
        pieces[i].hash = hash_bytes(0, pieces[i].bytes, pieces[i].size);
    }
}

void fingerprint_memo_settle(fingerprint_memo *memo, pool *workers) {
    pool_run_ranges(workers, memo->waiting.count, PIECES_PER_TASK, hash_pieces, memo->waiting.items);
    for (size_t i = 0; i < memo->waiting.count; i++) {
        const memo_piece *piece = &memo->waiting.items[i];
        *piece->total = hash_pair(*piece->total, piece->hash);
    }
    ARRAY_FREE(memo->waiting);
}
