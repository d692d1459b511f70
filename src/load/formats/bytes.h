// Numbers in binary files, at any alignment and in either byte order.
#ifndef LOAD_FORMATS_BYTES_H
#define LOAD_FORMATS_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool bytes_need_swapping(bool big_endian) {
    return big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static inline uint16_t bytes_uint16(const char *at, bool big_endian) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return bytes_need_swapping(big_endian) ? __builtin_bswap16(value) : value;
}

static inline uint32_t bytes_uint32(const char *at, bool big_endian) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return bytes_need_swapping(big_endian) ? __builtin_bswap32(value) : value;
}

static inline uint64_t bytes_uint64(const char *at, bool big_endian) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return bytes_need_swapping(big_endian) ? __builtin_bswap64(value) : value;
}

static inline float bytes_float(const char *at, bool big_endian) {
    const uint32_t bits = bytes_uint32(at, big_endian);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double bytes_double(const char *at, bool big_endian) {
    const uint64_t bits = bytes_uint64(at, big_endian);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
