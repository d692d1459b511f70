#include "base/hash.h"

#include <string.h>

enum { STREAMS = 4 }; // independent, so that their multiplications overlap

static void absorb(uint64_t state[STREAMS], const unsigned char *bytes, size_t size) {
    uint64_t words[STREAMS] = {0};
    memcpy(words, bytes, size);
    for (int stream = 0; stream < STREAMS; stream++) {
        state[stream] = hash_mix(state[stream] + words[stream]);
    }
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    uint64_t state[STREAMS];
    for (int stream = 0; stream < STREAMS; stream++) {
        state[stream] = hash_pair(seed, (uint64_t)stream);
    }
    size_t done = 0;
    for (; size - done >= sizeof state; done += sizeof state) {
        absorb(state, (const unsigned char *)bytes + done, sizeof state);
    }
    if (done < size) {
        absorb(state, (const unsigned char *)bytes + done, size - done);
    }
    uint64_t hash = size;
    for (int stream = 0; stream < STREAMS; stream++) {
        hash = hash_pair(hash, state[stream]);
    }
    return hash;
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, strlen(text));
}
