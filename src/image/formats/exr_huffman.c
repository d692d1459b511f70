#include "image/formats/exr_huffman.h"

// Most significant first. Past the end they are zero.
typedef struct bit_stream {
    byte_span bytes;
    uint64_t position;
} bit_stream;

// At least 57 bits, at the top of the word.
static inline uint64_t peek(const bit_stream *stream) {
    const uint64_t start = stream->position / 8;
    uint64_t word = 0;
    if (start + sizeof word <= stream->bytes.size) {
        memcpy(&word, stream->bytes.bytes + start, sizeof word);
    } else if (start < stream->bytes.size) {
        memcpy(&word, stream->bytes.bytes + start, stream->bytes.size - (size_t)start);
    }
    return __builtin_bswap64(word) << stream->position % 8;
}

static uint32_t take(bit_stream *stream, int count) {
    const uint32_t value = (uint32_t)(peek(stream) >> (64 - count));
    stream->position += (uint64_t)count;
    return value;
}

// Six bits give a symbol's length, or from 59 up a run of symbols that do not occur.
static bool read_lengths(bit_stream *stream, huffman_table *table, uint32_t first, uint32_t last) {
    enum { SHORT_RUN = 59, LONG_RUN = 63 };
    memset(table->counts, 0, sizeof table->counts);
    memset(table->lengths, 0, sizeof table->lengths);
    for (uint32_t symbol = first; symbol <= last;) {
        const uint32_t length = take(stream, 6);
        if (length >= SHORT_RUN) {
            symbol += 2 + length - SHORT_RUN + (length == LONG_RUN ? take(stream, 8) : 0);
        } else if (length <= HUFFMAN_LONGEST) {
            table->lengths[symbol++] = (uint8_t)length;
            table->counts[length]++;
        } else {
            return false;
        }
    }
    stream->position = (stream->position + 7) / 8 * 8;
    return true;
}

// The code is canonical, with the longest codes lowest.
static void assign_codes(huffman_table *table, uint32_t first, uint32_t last) {
    uint32_t next[HUFFMAN_LONGEST + 1];
    uint64_t code = 0;
    uint32_t place = 0;
    for (int length = HUFFMAN_LONGEST; length > 0; length--) {
        table->first_code[length] = code;
        table->first_symbol[length] = next[length] = place;
        code = (code + table->counts[length]) / 2;
        place += table->counts[length];
    }
    for (uint32_t symbol = first; symbol <= last; symbol++) {
        if (table->lengths[symbol] > 0) {
            table->symbols[next[table->lengths[symbol]]++] = symbol;
        }
    }
    int length = 1;
    for (uint32_t bits = 1 << HUFFMAN_QUICK_BITS; bits-- > 0;) {
        while (length <= HUFFMAN_QUICK_BITS &&
               bits >> (HUFFMAN_QUICK_BITS - length) < table->first_code[length]) {
            length++;
        }
        table->shortest[bits] = (uint8_t)length;
    }
}

// The longest codes begin at 0, which ends the search.
static inline bool take_symbol(bit_stream *stream, const huffman_table *table, uint32_t *symbol) {
    const uint64_t bits = peek(stream);
    int length = table->shortest[bits >> (64 - HUFFMAN_QUICK_BITS)];
    while (bits >> (64 - length) < table->first_code[length]) {
        length++;
    }
    const uint64_t rank = (bits >> (64 - length)) - table->first_code[length];
    if (rank >= table->counts[length]) {
        return false;
    }
    *symbol = table->symbols[table->first_symbol[length] + rank];
    stream->position += (uint64_t)length;
    return true;
}

bool exr_huffman_decode(byte_span packed, huffman_table *table, uint16_t *words, size_t count) {
    struct {
        uint32_t first, last, table_size, bit_count, unused;
    } header;
    const uint8_t *start = span_take(&packed, sizeof header);
    if (!start) {
        return false;
    }
    memcpy(&header, start, sizeof header);
    bit_stream stream = {packed, 0};
    if (header.last >= HUFFMAN_SYMBOLS || !read_lengths(&stream, table, header.first, header.last)) {
        return false;
    }
    assign_codes(table, header.first, header.last);
    const uint64_t end = stream.position + header.bit_count;
    size_t done = 0;
    for (uint32_t symbol; done < count;) {
        if (stream.position >= end || !take_symbol(&stream, table, &symbol)) {
            return false;
        }
        if (symbol != header.last) {
            words[done++] = (uint16_t)symbol;
            continue;
        }
        // The last symbol repeats the word before it.
        size_t run = take(&stream, 8);
        if (done == 0 || run > count - done) {
            return false;
        }
        for (; run > 0; run--, done++) {
            words[done] = words[done - 1];
        }
    }
    return stream.position == end && end <= 8 * (uint64_t)packed.size;
}
