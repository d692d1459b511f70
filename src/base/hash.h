// Hashes: of stable indices, in place of random numbers, and of content, for cache keys. Not cryptographic.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

// A bijection in which every input bit reaches every output bit (SplitMix64's finaliser).
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    return hash_mix(hash_mix(first + 0x9e3779b97f4a7c15U) + second);
}

// In [0, 1).
static inline float hash_to_unit(uint64_t hash) {
    return (float)(hash >> 40) * 0x1p-24F;
}

// Pass one result as the next call's seed to hash several arrays.
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_text(uint64_t seed, const char *text);

// Around a struct that is hashed whole. Padding could hold anything, so the compiler refuses it: order the
// members to leave none, or fill it with an `unused` one.
#define BEGIN_UNPADDED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define END_UNPADDED _Pragma("GCC diagnostic pop")

#endif
