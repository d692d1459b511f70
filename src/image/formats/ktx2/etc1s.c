// A block is an endpoint, which gives four colours, and a selector, which chooses one for each texel. Both
// come from codebooks that all of a file's slices share.
#include "image/formats/ktx2/etc1s.h"

#include "base/elementary.h"
#include "image/formats/ktx2/huffman.h"

enum { HEADER_SIZE = 20, IMAGE_DESCRIPTOR_SIZE = 20, P_FRAME_FLAG = 2 };
enum { MAX_ENTRIES = 1 << 16, MAX_HISTORY = 1 << 13, MAX_BLOCKS_ACROSS = TSR_MAX_IMAGE_SIDE / BLOCK_SIDE };
enum { PREDICT_LEFT, PREDICT_ABOVE, PREDICT_ABOVE_LEFT, PREDICT_DELTA };
enum { PREDICTION_RUN_SYMBOL = 256, LONG_RUN_SYMBOL = 63, SHORTEST_RUN = 3 };

typedef struct codebooks {
    uint32_t endpoint_count, selector_count, history_size;
    uint8_t endpoints[MAX_ENTRIES][4][3];
    uint32_t selectors[MAX_ENTRIES]; // two bits a texel
    huffman_table color_deltas[3], intensity_deltas, selector_deltas;
    huffman_table predictions, endpoint_deltas, selector_symbols, selector_runs;
} codebooks;

typedef struct slice_reader {
    const codebooks *books;
    bit_reader bits;

    // A symbol holds the predictions of 2x2 blocks.
    uint8_t predictions[MAX_BLOCKS_ACROSS / 2], last_prediction;
    uint64_t prediction_run;
    uint16_t endpoints[2][MAX_BLOCKS_ACROSS]; // of the even and the odd row
    uint32_t last_endpoint;

    // Recent selectors, in approximate move-to-front order.
    uint16_t history[MAX_HISTORY];
    uint32_t history_cursor;
    uint64_t selector_run;
} slice_reader;

static bool read_endpoints(byte_span data, codebooks *books) {
    static const int MODIFIERS[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                        {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    bit_reader bits = {.data = data};
    for (size_t i = 0; i < COUNT_OF(books->color_deltas); i++) {
        huffman_read_table(&bits, &books->color_deltas[i]);
    }
    huffman_read_table(&bits, &books->intensity_deltas);
    const bool grey = bits_take(&bits, 1);
    uint32_t intensity = 0;
    uint32_t color[3] = {16, 16, 16};
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        intensity = (intensity + huffman_read_symbol(&bits, &books->intensity_deltas)) % 8;
        const int *steps = MODIFIERS[intensity];
        const int modifiers[] = {-steps[1], -steps[0], steps[0], steps[1]};
        for (int channel = 0; channel < 3; channel++) {
            const uint32_t before = color[channel];
            const huffman_table *deltas = &books->color_deltas[(before > 9) + (before > 21)];
            color[channel] =
                grey && channel > 0 ? color[0] : (before + huffman_read_symbol(&bits, deltas)) % 32;
            const int base = (int)(color[channel] << 3 | color[channel] >> 2);
            for (int choice = 0; choice < 4; choice++) {
                books->endpoints[i][choice][channel] =
                    (uint8_t)clamp_int(base + modifiers[choice], 0, UINT8_MAX);
            }
        }
    }
    return bits_are_sound(&bits);
}

static bool read_selectors(byte_span data, codebooks *books) {
    bit_reader bits = {.data = data};
    const uint32_t reserved = bits_take(&bits, 2);
    const bool raw = bits_take(&bits, 1);
    if (!raw) {
        huffman_read_table(&bits, &books->selector_deltas);
    }
    for (uint32_t i = 0; i < books->selector_count; i++) {
        const bool is_delta = !raw && i > 0;
        uint32_t rows = is_delta ? books->selectors[i - 1] : 0;
        for (int row = 0; row < BLOCK_SIDE; row++) {
            const uint32_t given =
                is_delta ? huffman_read_symbol(&bits, &books->selector_deltas) : bits_take(&bits, 8);
            rows ^= (given & UINT8_MAX) << 8 * row;
        }
        books->selectors[i] = rows;
    }
    return reserved == 0 && bits_are_sound(&bits);
}

static bool read_tables(byte_span data, codebooks *books) {
    bit_reader bits = {.data = data};
    huffman_read_table(&bits, &books->predictions);
    huffman_read_table(&bits, &books->endpoint_deltas);
    huffman_read_table(&bits, &books->selector_symbols);
    huffman_read_table(&bits, &books->selector_runs);
    books->history_size = bits_take(&bits, 13);
    return bits_are_sound(&bits);
}

static bool read_codebooks(const uint8_t *header, byte_span rest, codebooks *books, tsr_error *error) {
    static const struct {
        const char *name;
        bool (*read)(byte_span data, codebooks *books);
    } SECTIONS[] = {
        {"endpoints", read_endpoints}, {"selectors", read_selectors}, {"Huffman tables", read_tables}};
    books->endpoint_count = (uint32_t)number_at(header, 2);
    books->selector_count = (uint32_t)number_at(header + 2, 2);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        const size_t size = (size_t)number_at(header + 4 + 4 * i, 4);
        const uint8_t *bytes = span_take(&rest, size);
        if (!bytes || !SECTIONS[i].read((byte_span){bytes, size}, books)) {
            return FAIL(error, "its BasisLZ %s are damaged", SECTIONS[i].name);
        }
    }
    return true;
}

// In chunks from the least significant, each followed by a bit that says whether there is another.
static uint64_t read_run_length(bit_reader *bits, int chunk_bits) {
    uint64_t length = 0;
    for (int shift = 0; shift < 32; shift += chunk_bits) {
        length |= (uint64_t)bits_take(bits, chunk_bits) << shift;
        if (!bits_take(bits, 1)) {
            return length;
        }
    }
    bits->damaged = true;
    return 0;
}

static int read_prediction(slice_reader *slice, int x, int y) {
    if (x % 2 == 0 && y % 2 == 0) {
        if (slice->prediction_run > 0) {
            slice->prediction_run--;
        } else {
            const uint32_t symbol = huffman_read_symbol(&slice->bits, &slice->books->predictions);
            if (symbol == PREDICTION_RUN_SYMBOL) {
                slice->prediction_run = read_run_length(&slice->bits, 4) + SHORTEST_RUN - 1;
            } else {
                slice->last_prediction = (uint8_t)symbol;
            }
        }
        slice->predictions[x / 2] = slice->last_prediction;
    }
    return slice->predictions[x / 2] >> (2 * (x % 2) + 4 * (y % 2)) & 3;
}

// This and the next give an index past the codebook if the data is damaged.
static uint32_t read_endpoint(slice_reader *slice, int x, int y) {
    const uint16_t *above = slice->endpoints[1 - y % 2];
    const uint32_t count = slice->books->endpoint_count;
    uint32_t index = slice->last_endpoint;
    switch (read_prediction(slice, x, y)) {
    case PREDICT_LEFT:
        index = x > 0 ? index : count;
        break;
    case PREDICT_ABOVE:
        index = y > 0 ? above[x] : count;
        break;
    case PREDICT_ABOVE_LEFT:
        index = x > 0 && y > 0 ? above[x - 1] : count;
        break;
    default:
        index += huffman_read_symbol(&slice->bits, &slice->books->endpoint_deltas);
        index -= index >= count ? count : 0;
    }
    slice->endpoints[y % 2][x] = (uint16_t)index;
    return slice->last_endpoint = index;
}

// The symbols are the codebook's entries, then the history's, then one for a run of the history's first.
static uint32_t read_selector(slice_reader *slice) {
    const codebooks *books = slice->books;
    uint32_t symbol =
        slice->selector_run > 0 ? 0 : huffman_read_symbol(&slice->bits, &books->selector_symbols);
    if (slice->selector_run == 0 && symbol == books->selector_count + books->history_size) {
        const uint32_t length = huffman_read_symbol(&slice->bits, &books->selector_runs);
        slice->selector_run =
            SHORTEST_RUN + (length == LONG_RUN_SYMBOL ? read_run_length(&slice->bits, 7) : length);
    }
    if (slice->selector_run > 0) {
        slice->selector_run--;
        symbol = books->selector_count;
    }
    if (symbol < books->selector_count) {
        slice->history[slice->history_cursor++] = (uint16_t)symbol;
        if (slice->history_cursor >= books->history_size) {
            slice->history_cursor = books->history_size / 2;
        }
        return symbol;
    }
    const uint32_t place = symbol - books->selector_count;
    if (place >= books->history_size) {
        return books->selector_count;
    }
    const uint16_t index = slice->history[place];
    slice->history[place] = slice->history[place / 2];
    return slice->history[place / 2] = index;
}

// A slice of alpha has it in its green.
static bool read_slice(const codebooks *books, byte_span data, bool is_alpha, const tsr_image *image) {
    slice_reader slice = {.books = books, .bits.data = data, .history_cursor = books->history_size / 2};
    for (int y = 0; y < block_count(image->height); y++) {
        for (int x = 0; x < block_count(image->width); x++) {
            const uint32_t endpoint = read_endpoint(&slice, x, y);
            const uint32_t selector = read_selector(&slice);
            if (endpoint >= books->endpoint_count || selector >= books->selector_count ||
                !bits_are_sound(&slice.bits)) {
                return false;
            }
            for (int i = 0; i < BLOCK_TEXELS; i++) {
                const uint8_t *color = books->endpoints[endpoint][books->selectors[selector] >> 2 * i & 3];
                uint8_t *texel = block_texel(image, x, y, i);
                if (texel && is_alpha) {
                    texel[3] = color[1];
                } else if (texel) {
                    memcpy(texel, color, 3);
                }
            }
        }
    }
    return true;
}

bool etc1s_decode(byte_span global_data, uint32_t level_count, byte_span level, const tsr_image *image,
                  tsr_error *error) {
    const uint8_t *header =
        span_take(&global_data, HEADER_SIZE + (size_t)level_count * IMAGE_DESCRIPTOR_SIZE);
    if (!header || number_at(header + HEADER_SIZE, 4) & P_FRAME_FLAG) {
        return FAIL(error, "its BasisLZ header is damaged");
    }
    codebooks *books = calloc(1, sizeof *books);
    bool done = books ? read_codebooks(header, global_data, books, error) : FAIL(error, "out of memory");
    for (int slice = 0; done && slice < 1 + image_has_alpha(image); slice++) {
        const uint8_t *place = header + HEADER_SIZE + 4 + 8 * slice;
        byte_span data;
        done = (span_part(level, number_at(place, 4), number_at(place + 4, 4), &data) &&
                read_slice(books, data, slice == 1, image)) ||
               FAIL(error, "its ETC1S slice of %s is damaged", slice == 1 ? "alpha" : "colour");
    }
    free(books);
    return done;
}
