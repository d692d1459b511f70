// A block has a pair of endpoints for each of up to three subsets of its texels, and a weight for each texel.
// Endpoints are widened as for linear data even in an sRGB file, as transcoders to RGBA do; a GPU's sRGB
// decoding may differ from that by one code.
#include "image/formats/ktx2/uastc.h"

#include "image/formats/ktx2/blocks.h"

enum { MAX_SUBSETS = 3, MAX_ENDPOINT_VALUES = 18, NO_CHANNEL = 4 };

// The subset of each texel, row by row.
typedef char partition[BLOCK_TEXELS + 1];

static const partition TWO_SUBSETS[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100",
};

static const partition THREE_SUBSETS[] = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022",
};

static const partition MODE_7_SUBSETS[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000",
};

typedef struct block_mode {
    uint8_t code, code_bits;
    uint8_t hint_bits;  // for transcoders to other block formats
    uint8_t components; // luminance and alpha, RGB or RGBA; 0 for a solid colour
    uint8_t endpoint_bits;
    uint8_t radix; // of a further digit in each endpoint value: 3 for a trit, 5 for a quint, 1 for none
    uint8_t weight_bits, planes, subsets;
    uint8_t partition_count;
    const partition *partitions;
} block_mode;

#define PARTITIONS(table) COUNT_OF(table), table

// In the specification's order.
static const block_mode MODES[] = {
    {0x01, 4, 15, 3, 6, 3, 4, 1, 1, 0, NULL},
    {0x35, 6, 15, 3, 8, 1, 2, 1, 1, 0, NULL},
    {0x1d, 5, 15, 3, 4, 1, 3, 1, 2, PARTITIONS(TWO_SUBSETS)},
    {0x03, 5, 15, 3, 2, 3, 2, 1, 3, PARTITIONS(THREE_SUBSETS)},
    {0x13, 5, 15, 3, 3, 5, 2, 1, 2, PARTITIONS(TWO_SUBSETS)},
    {0x0b, 5, 15, 3, 8, 1, 3, 1, 1, 0, NULL},
    {0x1b, 5, 15, 3, 5, 5, 2, 2, 1, 0, NULL},
    {0x07, 5, 15, 3, 3, 5, 2, 1, 2, PARTITIONS(MODE_7_SUBSETS)},
    {.code = 0x17, .code_bits = 5},
    {0x0f, 5, 23, 4, 4, 1, 2, 1, 2, PARTITIONS(TWO_SUBSETS)},
    {0x02, 3, 17, 4, 4, 3, 4, 1, 1, 0, NULL},
    {0x00, 2, 17, 4, 4, 3, 2, 2, 1, 0, NULL},
    {0x06, 3, 17, 4, 6, 3, 3, 1, 1, 0, NULL},
    {0x1f, 5, 23, 4, 8, 1, 1, 2, 1, 0, NULL},
    {0x0d, 5, 23, 4, 8, 1, 2, 1, 1, 0, NULL},
    {0x05, 7, 23, 2, 8, 1, 4, 1, 1, 0, NULL},
    {0x15, 6, 23, 2, 8, 1, 2, 1, 2, PARTITIONS(TWO_SUBSETS)},
    {0x25, 6, 23, 2, 8, 1, 2, 2, 1, 0, NULL},
    {0x09, 4, 15, 3, 5, 1, 5, 1, 1, 0, NULL},
};

static uint32_t replicate_bits(uint32_t value, int bits, int wanted) {
    uint32_t result = value << (wanted - bits);
    for (; bits < wanted; bits *= 2) {
        result |= result >> bits;
    }
    return result;
}

// ASTC's endpoint unquantization, for the five ranges with a trit or a quint that UASTC uses. Each has its
// own number of bits, of which the lowest mirrors the value.
static uint32_t unquantize(const block_mode *mode, uint32_t digit, uint32_t bits) {
    if (mode->radix == 1) {
        return replicate_bits(bits, mode->endpoint_bits, 8);
    }
    const uint32_t high = bits >> 1;
    const uint32_t sums[] = {[2] = digit * 93 + high * 0x116,
                             [3] = digit * 26 + (high << 7 | high << 1 | high >> 1),
                             [4] = digit * 22 + (high << 6 | high),
                             [5] = digit * 6 + (high << 5 | high >> 3),
                             [6] = digit * 5 + (high << 4 | high >> 4)};
    const uint32_t mirror = bits & 1 ? 0x1ff : 0;
    return (mirror & 0x80) | (sums[mode->endpoint_bits] ^ mirror) >> 2;
}

// Five trits or three quints are packed into one number, and all of those come before the plain bits.
static void read_endpoint_values(bit_reader *bits, const block_mode *mode, uint32_t *values) {
    static const int TRIT_BITS[] = {0, 2, 4, 5, 7, 8};
    const int count = 2 * mode->components * mode->subsets;
    uint32_t packed = 0;
    for (int i = 0; mode->radix > 1 && i < count; i++, packed /= mode->radix) {
        if (i % (mode->radix == 3 ? 5 : 3) == 0) {
            packed = bits_take(bits, mode->radix == 3 ? TRIT_BITS[count - i < 5 ? count - i : 5] : 7);
        }
        values[i] = packed % mode->radix;
    }
    for (int i = 0; i < count; i++) {
        values[i] = unquantize(mode, values[i], bits_take(bits, mode->endpoint_bits));
    }
}

static uint8_t interpolate(const uint32_t ends[2], uint32_t weight) {
    return (uint8_t)((257 * (ends[0] * (64 - weight) + ends[1] * weight) + 32) >> 14);
}

static bool read_interpolated(bit_reader *bits, const block_mode *mode, uint8_t texels[BLOCK_TEXELS][4]) {
    const char *subsets = "0000000000000000";
    if (mode->partitions) {
        const uint32_t index = bits_take(bits, mode->subsets == 3 ? 4 : 5);
        if (index >= mode->partition_count) {
            return false;
        }
        subsets = mode->partitions[index];
    }
    const int second_plane = mode->planes == 1       ? NO_CHANNEL
                             : mode->components == 2 ? 3
                                                     : (int)bits_take(bits, 2);
    uint32_t values[MAX_ENDPOINT_VALUES] = {0};
    read_endpoint_values(bits, mode, values);
    bool seen[MAX_SUBSETS] = {false};
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        const int subset = subsets[i] - '0';
        uint32_t weights[2] = {0};
        for (int plane = 0; plane < mode->planes; plane++) {
            // A subset's first texel is its anchor, whose top bit is 0 and is left out.
            const uint32_t weight =
                replicate_bits(bits_take(bits, mode->weight_bits - !seen[subset]), mode->weight_bits, 6);
            weights[plane] = weight + (weight > 32);
        }
        seen[subset] = true;
        for (int channel = 0; channel < 4; channel++) {
            const int component = mode->components == 2 ? channel / 3 : channel;
            texels[i][channel] = component < mode->components
                                     ? interpolate(&values[2 * (subset * mode->components + component)],
                                                   weights[channel == second_plane])
                                     : UINT8_MAX;
        }
    }
    return true;
}

static bool read_block(const uint8_t *block, uint8_t texels[BLOCK_TEXELS][4]) {
    uint8_t padded[2 * UASTC_BLOCK_SIZE] = {0}; // so that every read is one whole load
    memcpy(padded, block, UASTC_BLOCK_SIZE);
    for (const block_mode *mode = MODES; mode < MODES + COUNT_OF(MODES); mode++) {
        if ((block[0] & ((1 << mode->code_bits) - 1)) != mode->code) {
            continue;
        }
        bit_reader bits = {{padded, sizeof padded}, .position = mode->code_bits + mode->hint_bits};
        if (mode->components > 0) {
            return read_interpolated(&bits, mode, texels);
        }
        const uint32_t color = bits_peek(&bits);
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            memcpy(texels[i], &color, sizeof color);
        }
        return true;
    }
    return false;
}

bool uastc_decode(const uint8_t *blocks, const tsr_image *image, tsr_error *error) {
    for (int y = 0; y < block_count(image->height); y++) {
        for (int x = 0; x < block_count(image->width); x++, blocks += UASTC_BLOCK_SIZE) {
            uint8_t texels[BLOCK_TEXELS][4];
            if (!read_block(blocks, texels)) {
                return FAIL(error, "its UASTC block at texel (%d, %d) is damaged", x * BLOCK_SIDE,
                            y * BLOCK_SIDE);
            }
            for (int i = 0; i < BLOCK_TEXELS; i++) {
                uint8_t *texel = block_texel(image, x, y, i);
                if (texel) {
                    memcpy(texel, texels[i], sizeof texels[i]);
                }
            }
        }
    }
    return true;
}
