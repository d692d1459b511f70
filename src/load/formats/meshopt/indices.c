// Modes 1 and 2: triangles, which are mostly made of recent edges and vertices, and other lists of indices.
#include "load/formats/meshopt/meshopt.h"
#include "load/formats/meshopt/stream.h"

#include <string.h>

enum { TRIANGLES_HEADER = 0xe1, INDICES_HEADER = 0xd1, INDICES_TAIL = 4, FIFO_SIZE = 16, TABLE_SIZE = 16 };

// Halves of a triangle's code.
enum { NEXT_VERTEX = 0, BEFORE_LAST = 13, AFTER_LAST = 14, EXPLICIT = 15, NO_EDGE = 15, FIRST_UNTABLED = 14 };

typedef struct triangle_reader {
    byte_stream data;
    const uint8_t *table;
    uint32_t next, last;
    uint32_t edges[FIFO_SIZE][2], vertices[FIFO_SIZE];
    size_t edge_count, vertex_count; // pushed so far
    bool damaged;
} triangle_reader;

// LEB128.
static uint32_t read_varint(byte_stream *stream) {
    uint32_t value = 0;
    for (int shift = 0, byte = 0x80; byte & 0x80 && shift < 32; shift += 7) {
        byte = stream_byte(stream);
        value |= (uint32_t)(byte & 0x7f) << shift;
    }
    return value;
}

static void store_index(meshopt_elements decoded, size_t place, uint32_t index) {
    const uint16_t narrow = (uint16_t)index;
    if (decoded.stride == sizeof narrow) {
        memcpy(decoded.bytes + place * sizeof narrow, &narrow, sizeof narrow);
    } else {
        memcpy(decoded.bytes + place * sizeof index, &index, sizeof index);
    }
}

// The place in a FIFO of the entry that was pushed `age` before the newest.
static size_t recent(triangle_reader *reader, size_t pushed, int age) {
    reader->damaged |= (size_t)age >= pushed;
    return (pushed - 1 - (size_t)age) % FIFO_SIZE;
}

static void push_edge(triangle_reader *reader, uint32_t from, uint32_t to) {
    uint32_t *edge = reader->edges[reader->edge_count++ % FIFO_SIZE];
    edge[0] = from;
    edge[1] = to;
}

static void push_vertex(triangle_reader *reader, uint32_t vertex) {
    reader->vertices[reader->vertex_count++ % FIFO_SIZE] = vertex;
}

static uint32_t read_explicit(triangle_reader *reader) {
    return reader->last += decode_zigzag(read_varint(&reader->data));
}

static void read_from_edge(triangle_reader *reader, int age, int third, uint32_t corners[3]) {
    memcpy(corners, reader->edges[recent(reader, reader->edge_count, age)], sizeof reader->edges[0]);
    if (third > NEXT_VERTEX && third < BEFORE_LAST) {
        corners[2] = reader->vertices[recent(reader, reader->vertex_count, third)];
        return;
    }
    corners[2] = third == NEXT_VERTEX   ? reader->next++
                 : third == BEFORE_LAST ? --reader->last
                 : third == AFTER_LAST  ? ++reader->last
                                        : read_explicit(reader);
    push_vertex(reader, corners[2]);
}

static void read_from_vertices(triangle_reader *reader, int code, uint32_t corners[3]) {
    const int others = code < FIRST_UNTABLED ? reader->table[code] : stream_byte(&reader->data);
    const int kinds[] = {code == EXPLICIT ? EXPLICIT : NEXT_VERTEX, others >> 4, others & 15};
    if (code >= FIRST_UNTABLED && others == 0) {
        reader->next = 0;
    }
    for (int i = 0; i < 3; i++) {
        corners[i] = kinds[i] == NEXT_VERTEX ? reader->next++
                     : kinds[i] == EXPLICIT
                         ? read_explicit(reader)
                         : reader->vertices[recent(reader, reader->vertex_count, kinds[i] - 1)];
    }
    for (int i = 0; i < 3; i++) {
        if (kinds[i] == NEXT_VERTEX || kinds[i] == EXPLICIT) {
            push_vertex(reader, corners[i]);
        }
    }
    push_edge(reader, corners[1], corners[0]);
}

bool meshopt_decode_triangles(file_contents encoded, meshopt_elements decoded) {
    const size_t count = decoded.count / 3;
    const uint8_t *bytes = (const uint8_t *)encoded.bytes;
    if (encoded.size < 1 + count + TABLE_SIZE || bytes[0] != TRIANGLES_HEADER) {
        return false;
    }
    triangle_reader reader = {stream_between(encoded, 1 + count, TABLE_SIZE),
                              .table = bytes + encoded.size - TABLE_SIZE};
    for (size_t triangle = 0; triangle < count; triangle++) {
        const int code = bytes[1 + triangle];
        uint32_t corners[3];
        if (code >> 4 == NO_EDGE) {
            read_from_vertices(&reader, code & 15, corners);
        } else {
            read_from_edge(&reader, code >> 4, code & 15, corners);
        }
        push_edge(&reader, corners[2], corners[1]);
        push_edge(&reader, corners[0], corners[2]);
        for (size_t i = 0; i < 3; i++) {
            store_index(decoded, 3 * triangle + i, corners[i]);
        }
    }
    return !reader.damaged && stream_is_spent(&reader.data);
}

bool meshopt_decode_indices(file_contents encoded, meshopt_elements decoded) {
    if (encoded.size < 1 + decoded.count + INDICES_TAIL || (uint8_t)encoded.bytes[0] != INDICES_HEADER) {
        return false;
    }
    byte_stream stream = stream_between(encoded, 1, INDICES_TAIL);
    uint32_t baselines[2] = {0};
    for (size_t i = 0; i < decoded.count; i++) {
        const uint32_t code = read_varint(&stream);
        baselines[code & 1] += decode_zigzag(code >> 1);
        store_index(decoded, i, baselines[code & 1]);
    }
    return stream_is_spent(&stream);
}
