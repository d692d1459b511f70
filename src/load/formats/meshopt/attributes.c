// Mode 0. Elements come in blocks; a block holds one byte of every element's delta, then the next byte, each
// packed in groups of 16.
#include "load/formats/meshopt/meshopt.h"
#include "load/formats/meshopt/stream.h"

#include "load/formats/bytes.h"

enum {
    VERSION_0 = 0xa0,
    VERSION_1 = 0xa1,
    GROUP_SIZE = 16,
    MAX_BLOCK_ELEMENTS = 256,
    MAX_BLOCK_BYTES = 8192
};

// A channel is four bytes of an element.
enum { CHANNEL_SIZE = 4, BYTE_DELTAS = 0, SHORT_DELTAS = 1, XOR_DELTAS = 2 };

// How a byte of a block is coded. The last is version 0's only way.
enum { CONTROL_NARROW, CONTROL_WIDE, CONTROL_ZERO, CONTROL_LITERAL, CONTROL_VERSION_0 };

// A delta with all of its bits set is a sentinel: the whole byte follows the group.
static void read_group(byte_stream *stream, int bits, uint8_t *deltas) {
    const int sentinel = (1 << bits) - 1;
    for (int i = 0; i < GROUP_SIZE;) {
        const int packed = bits > 0 ? stream_byte(stream) : 0;
        for (int used = 0; used < 8 && i < GROUP_SIZE; used += bits) {
            deltas[i++] = (uint8_t)(packed >> (bits == 1 ? used : 8 - bits - used) & sentinel);
        }
    }
    for (int i = 0; bits > 0 && bits < 8 && i < GROUP_SIZE; i++) {
        deltas[i] = deltas[i] == sentinel ? stream_byte(stream) : deltas[i];
    }
}

static void read_deltas(byte_stream *stream, int control, size_t count, uint8_t *deltas) {
    static const int BITS[][4] = {
        [CONTROL_NARROW] = {0, 1, 2, 4}, [CONTROL_WIDE] = {1, 2, 4, 8}, [CONTROL_VERSION_0] = {0, 2, 4, 8}};
    if (control == CONTROL_ZERO || control == CONTROL_LITERAL) {
        for (size_t i = 0; i < count; i++) {
            deltas[i] = control == CONTROL_ZERO ? 0 : stream_byte(stream);
        }
        return;
    }
    const size_t groups = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    byte_stream headers = *stream;
    stream->position += (groups + 3) / 4;
    for (size_t group = 0, header = 0; group < groups; group++) {
        header = group % 4 == 0 ? stream_byte(&headers) : header >> 2;
        read_group(stream, BITS[control][header & 3], deltas + group * GROUP_SIZE);
    }
}

static uint32_t apply_delta(uint32_t previous, uint32_t delta, int mode) {
    if ((mode & 15) == XOR_DELTAS) {
        const int rotation = mode >> 4;
        return previous ^ (delta >> rotation | delta << ((32 - rotation) & 31));
    }
    const int bits = mode == BYTE_DELTAS ? 8 : 16;
    const uint32_t mask = (1U << bits) - 1;
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += bits) {
        value |= (((previous >> shift) + decode_zigzag(delta >> shift & mask)) & mask) << shift;
    }
    return value;
}

// `modes` is NULL in version 0.
static void read_block(byte_stream *stream, const uint8_t *modes, const uint8_t *previous,
                       meshopt_elements block) {
    byte_stream controls = *stream;
    stream->position += modes ? block.stride / CHANNEL_SIZE : 0;
    for (size_t offset = 0; offset < block.stride; offset += CHANNEL_SIZE) {
        uint8_t deltas[CHANNEL_SIZE][MAX_BLOCK_ELEMENTS];
        const int control = stream_byte(&controls);
        for (int byte = 0; byte < CHANNEL_SIZE; byte++) {
            read_deltas(stream, modes ? control >> 2 * byte & 3 : CONTROL_VERSION_0, block.count,
                        deltas[byte]);
        }
        const int mode = modes ? modes[offset / CHANNEL_SIZE] : BYTE_DELTAS;
        uint32_t value = bytes_uint32((const char *)previous + offset, false);
        for (size_t i = 0; i < block.count; i++) {
            const uint32_t delta =
                deltas[0][i] | deltas[1][i] << 8 | deltas[2][i] << 16 | (uint32_t)deltas[3][i] << 24;
            value = apply_delta(value, delta, mode);
            memcpy(block.bytes + i * block.stride + offset, &value, sizeof value);
        }
    }
}

bool meshopt_decode_attributes(file_contents encoded, meshopt_elements decoded) {
    const int version = encoded.size > 0 ? (uint8_t)encoded.bytes[0] : 0;
    const size_t stride = decoded.stride;
    const size_t mode_count = version == VERSION_1 ? stride / CHANNEL_SIZE : 0;
    const size_t tail = stride + mode_count;
    const size_t least_tail = version == VERSION_1 ? 24 : 32;
    const size_t padded_tail = tail > least_tail ? tail : least_tail;
    if ((version != VERSION_0 && version != VERSION_1) || encoded.size <= padded_tail) {
        return false;
    }
    byte_stream stream = stream_between(encoded, 1, padded_tail);
    const uint8_t *previous = stream.bytes + encoded.size - tail;
    const uint8_t *modes = version == VERSION_1 ? previous + stride : NULL;
    for (size_t i = 0; i < mode_count; i++) {
        if (modes[i] > SHORT_DELTAS && (modes[i] & 15) != XOR_DELTAS) {
            return false;
        }
    }
    const size_t fitting = MAX_BLOCK_BYTES / stride / GROUP_SIZE * GROUP_SIZE;
    const size_t most = fitting < MAX_BLOCK_ELEMENTS ? fitting : MAX_BLOCK_ELEMENTS;
    for (size_t first = 0; first < decoded.count && !stream_is_overrun(&stream); first += most) {
        const meshopt_elements block = {decoded.bytes + first * stride,
                                        decoded.count - first < most ? decoded.count - first : most, stride};
        read_block(&stream, modes, previous, block);
        previous = block.bytes + (block.count - 1) * stride;
    }
    return stream_is_spent(&stream);
}
