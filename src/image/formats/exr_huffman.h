// OpenEXR's Huffman code for 16-bit words, which its C library uses but does not export.
#ifndef IMAGE_FORMATS_EXR_HUFFMAN_H
#define IMAGE_FORMATS_EXR_HUFFMAN_H

#include "image/formats/formats.h"

enum { HUFFMAN_SYMBOLS = 65537, HUFFMAN_LONGEST = 56, HUFFMAN_QUICK_BITS = 12 };

// Scratch for exr_huffman_decode.
typedef struct huffman_table {
    uint8_t lengths[HUFFMAN_SYMBOLS];
    uint32_t symbols[HUFFMAN_SYMBOLS];        // in order of length
    uint64_t first_code[HUFFMAN_LONGEST + 1]; // of each length
    uint32_t first_symbol[HUFFMAN_LONGEST + 1], counts[HUFFMAN_LONGEST + 1];
    uint8_t shortest[1 << HUFFMAN_QUICK_BITS]; // that a code which begins with these bits can be
} huffman_table;

// False unless `packed` holds exactly `count` words.
bool exr_huffman_decode(byte_span packed, huffman_table *table, uint16_t *words, size_t count);

#endif
