// What the two Basis Universal codecs share: bits from the least significant up, and blocks of 4x4 texels.
#ifndef IMAGE_FORMATS_KTX2_BLOCKS_H
#define IMAGE_FORMATS_KTX2_BLOCKS_H

#include "base/arena.h"
#include "image/formats/formats.h"

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

static inline int block_count(int texels) {
    return (texels + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

// Where a block's texel is in an 8-bit image; NULL if the block overhangs the edge there.
static inline uint8_t *block_texel(const tsr_image *image, int block_x, int block_y, int texel) {
    const int x = block_x * BLOCK_SIDE + texel % BLOCK_SIDE;
    const int y = block_y * BLOCK_SIDE + texel / BLOCK_SIDE;
    return x < image->width && y < image->height
               ? (uint8_t *)image->pixels +
                     ((size_t)y * (size_t)image->width + (size_t)x) * (size_t)image->channels
               : NULL;
}

// Little-endian, of up to 8 bytes.
static inline uint64_t number_at(const uint8_t *bytes, size_t size) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie");
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

// False unless all of the part is within `whole`.
static inline bool span_part(byte_span whole, uint64_t offset, uint64_t size, byte_span *part) {
    const bool within = offset <= whole.size && size <= whole.size - offset;
    *part = within ? (byte_span){whole.bytes + offset, (size_t)size} : (byte_span){whole.bytes, 0};
    return within;
}

// Zeros follow the data, so that a decoder need ask bits_are_sound only now and then.
typedef struct bit_reader {
    byte_span data;
    uint64_t position; // in bits
    bool damaged;
} bit_reader;

// The next 32 bits.
static inline uint32_t bits_peek(const bit_reader *bits) {
    const uint64_t at = bits->position / 8;
    const uint64_t word = at + 8 <= bits->data.size ? number_at(bits->data.bytes + at, 8)
                          : at < bits->data.size
                              ? number_at(bits->data.bytes + at, (size_t)(bits->data.size - at))
                              : 0;
    return (uint32_t)(word >> bits->position % 8);
}

// Up to 31.
static inline uint32_t bits_take(bit_reader *bits, int count) {
    const uint32_t value = bits_peek(bits) & ((1U << count) - 1);
    bits->position += (uint64_t)count;
    return value;
}

static inline bool bits_are_sound(const bit_reader *bits) {
    return !bits->damaged && bits->position <= 8 * (uint64_t)bits->data.size;
}

#endif
