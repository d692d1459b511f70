// BasisLZ's canonical Huffman codes (KTX 2.0, "BasisLZ/ETC1S Bitstream Specification"). A fault marks the
// reader as damaged.
#ifndef IMAGE_FORMATS_KTX2_HUFFMAN_H
#define IMAGE_FORMATS_KTX2_HUFFMAN_H

#include "image/formats/ktx2/blocks.h"

enum { HUFFMAN_MAX_LENGTH = 16, HUFFMAN_MAX_SYMBOLS = 1 << 14, HUFFMAN_SHORT_LENGTH = 10 };

typedef struct huffman_table {
    uint16_t counts[HUFFMAN_MAX_LENGTH + 1]; // of the codes of each length
    uint16_t symbols[HUFFMAN_MAX_SYMBOLS];   // in the order of their codes
    struct huffman_entry {
        uint16_t symbol, length; // 0: no short code begins with these bits
    } short_codes[1 << HUFFMAN_SHORT_LENGTH];
} huffman_table;

void huffman_read_table(bit_reader *bits, huffman_table *table);
uint32_t huffman_read_symbol(bit_reader *bits, const huffman_table *table);

#endif
