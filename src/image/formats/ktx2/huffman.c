#include "image/formats/ktx2/huffman.h"

static uint32_t reversed(uint32_t code, int length) {
    uint32_t result = 0;
    for (int bit = 0; bit < length; bit++) {
        result = result << 1 | (code >> bit & 1);
    }
    return result;
}

// False if there are more codes than their lengths allow.
static bool assign_codes(const uint8_t *lengths, uint32_t count, huffman_table *table) {
    memset(table, 0, sizeof *table);
    uint32_t code = 0;
    uint32_t place = 0;
    for (int length = 1; length <= HUFFMAN_MAX_LENGTH; length++, code <<= 1) {
        for (uint32_t symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] != length) {
                continue;
            }
            if (code >> length) {
                return false;
            }
            table->counts[length]++;
            table->symbols[place++] = (uint16_t)symbol;
            for (uint32_t start = reversed(code++, length);
                 length <= HUFFMAN_SHORT_LENGTH && start < COUNT_OF(table->short_codes);
                 start += 1U << length) {
                table->short_codes[start] = (struct huffman_entry){(uint16_t)symbol, (uint16_t)length};
            }
        }
    }
    return true;
}

uint32_t huffman_read_symbol(bit_reader *bits, const huffman_table *table) {
    const uint32_t ahead = bits_peek(bits);
    const struct huffman_entry entry = table->short_codes[ahead % COUNT_OF(table->short_codes)];
    if (entry.length > 0) {
        bits->position += entry.length;
        return entry.symbol;
    }
    uint32_t rank = 0; // of the bits so far, among the codes of their length
    for (uint32_t length = 1, shorter = 0; length <= HUFFMAN_MAX_LENGTH; shorter += table->counts[length++]) {
        rank = rank << 1 | (ahead >> (length - 1) & 1);
        if (rank < table->counts[length]) {
            bits->position += length;
            return table->symbols[shorter + rank];
        }
        rank -= table->counts[length];
    }
    bits->damaged = true;
    return 0;
}

// The lengths are themselves Huffman coded, by `table`, with four more symbols for runs.
static bool read_lengths(bit_reader *bits, const huffman_table *table, uint8_t *lengths, uint32_t count) {
    static const struct run_kind {
        int extra_bits;
        uint32_t least;
        bool repeats; // the length before, in place of 0
    } RUNS[] = {{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}};
    for (uint32_t done = 0; done < count;) {
        const uint32_t symbol = huffman_read_symbol(bits, table);
        if (symbol <= HUFFMAN_MAX_LENGTH) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        const struct run_kind *kind = &RUNS[symbol - HUFFMAN_MAX_LENGTH - 1];
        const uint32_t run = kind->least + bits_take(bits, kind->extra_bits);
        const uint8_t length = kind->repeats && done > 0 ? lengths[done - 1] : 0;
        if (run > count - done || (kind->repeats && length == 0)) {
            return false;
        }
        memset(lengths + done, length, run);
        done += run;
    }
    return true;
}

void huffman_read_table(bit_reader *bits, huffman_table *table) {
    static const uint8_t ORDER[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    uint8_t lengths[HUFFMAN_MAX_SYMBOLS] = {0};
    const uint32_t count = bits_take(bits, 14);
    const uint32_t listed = count > 0 ? bits_take(bits, 5) : 0; // a table that is never used ends here
    for (uint32_t i = 0; i < listed && i < COUNT_OF(ORDER); i++) {
        lengths[ORDER[i]] = (uint8_t)bits_take(bits, 3);
    }
    if (!assign_codes(lengths, COUNT_OF(ORDER), table) || listed > COUNT_OF(ORDER) ||
        !read_lengths(bits, table, lengths, count) || !assign_codes(lengths, count, table)) {
        bits->damaged = true;
    }
}
