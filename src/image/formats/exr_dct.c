#include "image/formats/exr_dct.h"

#include "base/elementary.h"

enum { SIDE = 8, AREA = SIDE * SIDE, ZERO_RUN = 0xff00 };

// Four of a block's row.
typedef float quad __attribute__((vector_size(16)));

typedef union block {
    float values[AREA];
    quad rows[SIDE][2];
} block;

typedef struct transform {
    block basis;          // row u is the orthonormal cosine of frequency u
    uint8_t zigzag[AREA]; // JPEG's order
} transform;

static transform make_transform(void) {
    transform made;
    for (int i = 0; i < AREA; i++) {
        const int frequency = i / SIDE;
        const double scale = frequency == 0 ? sqrt(0.125) : 0.5;
        made.basis.values[i] = (float)(scale * cos_degrees((2 * (i % SIDE) + 1) * frequency * 11.25));
    }
    for (int diagonal = 0, count = 0; count < AREA; diagonal++) {
        for (int step = max_int(0, diagonal - SIDE + 1); step <= min_int(diagonal, SIDE - 1); step++) {
            const int row = diagonal % 2 ? step : diagonal - step;
            made.zigzag[count++] = (uint8_t)(row * SIDE + diagonal - row);
        }
    }
    return made;
}

// A word of ZERO_RUN and a count skips as many coefficients, and with a count of 0 all the rest. Few are
// left, so each is spread along its row as it comes, and then the rows down the columns.
static bool decode_block(const transform *cosines, dct_words *ac, uint16_t dc, block *result) {
    block spread = {0};
    int rows = 1;
    uint16_t word = dc;
    for (int i = 0;;) {
        if (i > 0 && word >= ZERO_RUN) {
            i += word == ZERO_RUN ? AREA : word - ZERO_RUN;
        } else {
            const int row = cosines->zigzag[i] / SIDE;
            const quad *wave = cosines->basis.rows[cosines->zigzag[i++] % SIDE];
            spread.rows[row][0] += wave[0] * imath_half_to_float(word);
            spread.rows[row][1] += wave[1] * imath_half_to_float(word);
            rows = max_int(rows, row + 1);
        }
        if (i >= AREA) {
            break;
        }
        if (ac->count-- == 0) {
            return false;
        }
        word = *ac->at++;
    }
    *result = (block){0};
    for (int row = 0; row < rows; row++) {
        for (int y = 0; y < SIDE; y++) {
            result->rows[y][0] += spread.rows[row][0] * cosines->basis.values[row * SIDE + y];
            result->rows[y][1] += spread.rows[row][1] * cosines->basis.values[row * SIDE + y];
        }
    }
    return true;
}

// Rec. 709, with the format's own rounding.
static void rgb_from_ycbcr(block *blocks) {
    for (int i = 0; i < AREA; i++) {
        const float luma = blocks[0].values[i];
        const float blue = blocks[1].values[i];
        const float red = blocks[2].values[i];
        blocks[0].values[i] = luma + 1.5747F * red;
        blocks[1].values[i] = luma - 0.1873F * blue - 0.4682F * red;
        blocks[2].values[i] = luma + 1.8556F * blue;
    }
}

// A gamma of 2.2 up to 1, and from there an exponential of the same slope.
static uint16_t linear_of(const dct_decoder *decoder, uint16_t coded) {
    enum { SIGN = 0x8000, INFINITE = 0x7c00, UNDERFLOWS = 0x0c00 };
    const uint16_t magnitude = coded & (SIGN - 1);
    if (magnitude < UNDERFLOWS || magnitude >= INFINITE) {
        return 0;
    }
    if (!decoder->linear[magnitude]) {
        const double value = (double)imath_half_to_float(magnitude);
        const double exponent = value < 8 ? 2.2 * (value - 1) : 16; // past the largest half
        decoder->linear[magnitude] = imath_float_to_half(
            (float)(value <= 1 ? portable_pow(value, 2.2) : portable_pow(2.7182818, exponent)));
    }
    return decoder->linear[magnitude] | (coded & SIGN);
}

static void store_block(const dct_decoder *decoder, const dct_group *group, int channel, const block *values,
                        int left, int top) {
    const size_t size = group->sample_sizes[channel];
    for (int y = 0; y < min_int(SIDE, group->height - top); y++) {
        uint8_t *sample =
            group->planes[channel] + ((size_t)(top + y) * (size_t)group->width + (size_t)left) * size;
        for (int x = 0; x < min_int(SIDE, group->width - left); x++, sample += size) {
            const uint16_t coded = imath_float_to_half(values->values[y * SIDE + x]);
            const uint16_t value = group->is_linear ? coded : linear_of(decoder, coded);
            if (size == sizeof value) {
                memcpy(sample, &value, sizeof value);
            } else {
                memcpy(sample, &(float){imath_half_to_float(value)}, sizeof(float));
            }
        }
    }
}

// The channels take turns in the AC words, and follow one another in the DC words.
bool exr_dct_decode(dct_decoder *decoder, const dct_group *group) {
    const transform cosines = make_transform();
    const size_t across = (size_t)(group->width + SIDE - 1) / SIDE;
    const size_t count = across * ((size_t)(group->height + SIDE - 1) / SIDE);
    if (decoder->dc.count < count * (size_t)group->count) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        block blocks[3];
        for (int i = 0; i < group->count; i++) {
            if (!decode_block(&cosines, &decoder->ac, decoder->dc.at[(size_t)i * count + index],
                              &blocks[i])) {
                return false;
            }
        }
        if (group->count == 3) {
            rgb_from_ycbcr(blocks);
        }
        for (int i = 0; i < group->count; i++) {
            store_block(decoder, group, i, &blocks[i], (int)(index % across) * SIDE,
                        (int)(index / across) * SIDE);
        }
    }
    decoder->dc.at += count * (size_t)group->count;
    decoder->dc.count -= count * (size_t)group->count;
    return true;
}
