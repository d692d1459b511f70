// Stanford PLY: a header that declares elements and their properties, then their records as text or binary.
#ifndef LOAD_FORMATS_PLY_FILE_H
#define LOAD_FORMATS_PLY_FILE_H

#include "load/formats/bytes.h"
#include "load/formats/non_finite.h"
#include "load/formats/scan.h"

typedef enum ply_encoding { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;

typedef enum ply_type {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_FLOAT,
    PLY_DOUBLE,
    PLY_NO_TYPE
} ply_type;

// What a property means to us.
typedef enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_FROM,
    PLY_TO,
    PLY_TEXTURE,
    PLY_CORNERS,
    PLY_CORNER_UVS,
    PLY_UNUSED,
    PLY_ROLE_COUNT
} ply_role;

typedef enum ply_kind { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_EDGES, PLY_OTHER } ply_kind;

enum { PLY_CHUNK_RECORDS = 1 << 13 };

typedef struct ply_property {
    ply_type type;
    ply_type length_type; // PLY_NO_TYPE unless it is a list
    ply_role role;
    span name;
    size_t offset, length; // in a table: the byte at which its values start, and how many there are
} ply_property;

// A run of PLY_CHUNK_RECORDS records, with the faces and corners of the records before it.
typedef struct ply_chunk {
    const char *start;
    size_t faces, corners;
} ply_chunk;

typedef struct ply_element {
    excerpt name;
    ply_kind kind;
    size_t count;
    ARRAY(ply_property) properties;
    bool has[PLY_ROLE_COUNT];
    float full[PLY_ROLE_COUNT]; // a colour channel's value at full strength
    ply_chunk *chunks;
    size_t record_size; // if it is a table: binary, with records of one size; else 0
} ply_element;

typedef struct ply_file {
    text_file text;
    ply_encoding encoding;
    ARRAY(ply_element) elements;
    ARRAY(span) textures;
    const char *body;
    span unread_line; // the first of the header that means nothing to us, or NULL

    size_t faces, corners; // of three corners or more
    size_t short_faces;
    raw_mesh raw;
    dvec3 origin; // taken from each position
    vec4 *face_colors;
    loose_vertices lines;
} ply_file;

static inline size_t ply_type_size(ply_type type) {
    return type == PLY_DOUBLE ? 8 : type >= PLY_INT32 ? 4 : type >= PLY_INT16 ? 2 : 1;
}

static inline double ply_decode(const char *at, ply_type type, bool big_endian) {
    switch (type) {
    case PLY_INT8:
        return (int8_t)*at;
    case PLY_UINT8:
        return (uint8_t)*at;
    case PLY_INT16:
        return (int16_t)bytes_uint16(at, big_endian);
    case PLY_UINT16:
        return bytes_uint16(at, big_endian);
    case PLY_INT32:
        return (int32_t)bytes_uint32(at, big_endian);
    case PLY_UINT32:
        return bytes_uint32(at, big_endian);
    case PLY_FLOAT:
        return (double)bytes_float(at, big_endian);
    default:
        return bytes_double(at, big_endian);
    }
}

static inline size_t ply_chunk_end(const ply_element *element, size_t first) {
    return element->count - first < PLY_CHUNK_RECORDS ? element->count : first + PLY_CHUNK_RECORDS;
}

// From the numbers in the file to shares of full strength.
static inline vec4 ply_color(const ply_element *element, vec4 given) {
    const float *full = element->full;
    return (vec4){given.x / full[PLY_RED], given.y / full[PLY_GREEN], given.z / full[PLY_BLUE],
                  element->has[PLY_ALPHA] ? given.w / full[PLY_ALPHA] : 1};
}

#endif
