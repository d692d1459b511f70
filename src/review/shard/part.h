// Which part of a golden run or a sweep one machine takes.
#ifndef REVIEW_SHARD_PART_H
#define REVIEW_SHARD_PART_H

#include "base/error.h"
#include "base/hash.h"

#include <string.h>

typedef struct run_part {
    int shard, shard_count; // shards count from 1
    uint64_t run;           // a hash of what the whole run was asked to do, the same in each of its shards
} run_part;

static inline bool part_check(run_part part, tsr_error *error) {
    return (part.shard >= 1 && part.shard <= part.shard_count) ||
           FAIL(error, "there is no shard %d of %d; shards count from 1", part.shard, part.shard_count);
}

// Neighbours cost about the same, so dealing them out in turn keeps the shards even.
static inline bool part_takes(run_part part, size_t index) {
    return index % (size_t)part.shard_count == (size_t)part.shard - 1;
}

static inline void part_note_texts(run_part *part, const char *const *texts, size_t count) {
    for (size_t index = 0; index < count; index++) {
        part->run = hash_bytes(part->run, texts[index], strlen(texts[index]) + 1);
    }
}

#endif
