// The short way through binary PLY. Nearly always every record of an element has the same size, because each
// list is as long as in the first record. The element is then a table, and is read a column at a time.
#include "load/formats/ply_table.h"

#include "base/platform/machine.h"

typedef struct table_check {
    const ply_element *element;
    const char *start;
    atomic_bool uneven;
} table_check;

// False if the first record does not fit.
static bool measure_columns(const ply_file *file, ply_element *element, span rest, size_t *record_size) {
    size_t size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        ply_property *property = &element->properties.items[i];
        double length = 1;
        if (property->length_type != PLY_NO_TYPE) {
            if (size + ply_type_size(property->length_type) > span_length(rest)) {
                return false;
            }
            length = ply_decode(rest.at + size, property->length_type, file->encoding == PLY_BIG_ENDIAN);
            size += ply_type_size(property->length_type);
        }
        if (!(length >= 0 &&
              (double)size + length * (double)ply_type_size(property->type) <= (double)span_length(rest) &&
              length == floor(length))) {
            return false;
        }
        property->offset = size;
        property->length = (size_t)length;
        size += property->length * ply_type_size(property->type);
    }
    *record_size = size;
    return size > 0;
}

static void check_lengths(void *job, size_t first, size_t end) {
    table_check *check = job;
    const ply_element *element = check->element;
    const size_t stride = element->record_size;
    int difference = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        const size_t size = property->length_type == PLY_NO_TYPE ? 0 : ply_type_size(property->length_type);
        for (const char *byte = check->start + property->offset - size;
             byte < check->start + property->offset; byte++) {
            for (size_t record = first; record < end; record++) {
                difference |= byte[record * stride] ^ byte[0];
            }
        }
    }
    if (difference) {
        atomic_store(&check->uneven, true);
    }
}

bool ply_find_table(const ply_file *file, ply_element *element, span rest, pool *workers) {
    if (file->encoding == PLY_ASCII || element->kind == PLY_STRIPS || element->count == 0 ||
        !measure_columns(file, element, rest, &element->record_size)) {
        return false;
    }
    table_check check = {element, rest.at, element->count > span_length(rest) / element->record_size};
    pool_run_ranges(workers, check.uneven ? 0 : element->count, PLY_CHUNK_RECORDS, check_lengths, &check);
    element->record_size = check.uneven ? 0 : element->record_size;
    return !check.uneven;
}

typedef struct column {
    const char *first;
    size_t stride, count;
    ply_type type;
    bool big_endian;
} column;

static void read_floats(column from, float *to, size_t width) {
    if (from.type == PLY_FLOAT && !from.big_endian) {
        for (size_t i = 0; i < from.count; i++) {
            to[i * width] = bytes_float(from.first + i * from.stride, false);
        }
        return;
    }
    for (size_t i = 0; i < from.count; i++) {
        to[i * width] = (float)ply_decode(from.first + i * from.stride, from.type, from.big_endian);
    }
}

// Where a property of the first vertex goes, and how many floats lie between one vertex and the next.
static float *destination_of(const raw_mesh *raw, ply_role role, size_t *width) {
    const struct {
        ply_role first, last;
        void *values;
    } streams[] = {{PLY_X, PLY_Z, raw->positions},
                   {PLY_NX, PLY_NZ, raw->normals},
                   {PLY_U, PLY_V, raw->corner_uvs ? NULL : raw->uvs[0]},
                   {PLY_RED, PLY_ALPHA, raw->colors}};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (role >= streams[i].first && role <= streams[i].last && streams[i].values) {
            *width = streams[i].last - streams[i].first + 1;
            return (float *)streams[i].values + (role - streams[i].first);
        }
    }
    return NULL;
}

static void read_vertices(const raw_mesh *raw, const ply_element *element, column records, size_t first) {
    for (size_t i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        column from = records;
        from.first += property->offset;
        from.type = property->type;
        size_t width = 0;
        float *to = destination_of(raw, property->role, &width);
        if (to) {
            read_floats(from, to + first * width, width);
        }
    }
    for (size_t i = first; raw->uvs[0] && !raw->corner_uvs && i < first + records.count; i++) {
        raw->uvs[0][i].y = 1 - raw->uvs[0][i].y;
    }
    for (size_t i = first; raw->colors && i < first + records.count; i++) {
        raw->colors[i] = ply_color(element, raw->colors[i]);
    }
}

// A negative index reads as a large one.
static bool read_faces(const raw_mesh *raw, const ply_property *list, column records, size_t first) {
    const size_t length = list->length;
    uint32_t *to = raw->corners + first * length;
    uint32_t greatest = 0;
    for (size_t corner = 0; corner < length; corner++) {
        const char *from = records.first + list->offset + corner * sizeof(uint32_t);
        for (size_t i = 0; i < records.count; i++) {
            const uint32_t index = bytes_uint32(from + i * records.stride, records.big_endian);
            greatest = index > greatest ? index : greatest;
            to[i * length + corner] = index;
        }
    }
    for (size_t face = first; raw->face_starts && face < first + records.count; face++) {
        raw->face_starts[face + 1] = (uint32_t)((face + 1) * length);
    }
    return greatest < raw->position_count;
}

const ply_property *ply_corner_list(const ply_element *element) {
    for (size_t i = 0; i < element->properties.count; i++) {
        if (element->properties.items[i].role == PLY_CORNERS) {
            return &element->properties.items[i];
        }
    }
    return NULL;
}

bool ply_read_table_chunk(const ply_file *file, const ply_element *element, size_t index) {
    const raw_mesh *raw = &file->raw;
    const size_t first = index * PLY_CHUNK_RECORDS;
    const column records = {element->chunks[index].start, element->record_size,
                            ply_chunk_end(element, first) - first,
                            .big_endian = file->encoding == PLY_BIG_ENDIAN};
    if (element->kind == PLY_VERTICES && !dvec3_is_zero(file->origin)) {
        return false;
    }
    if (element->kind == PLY_VERTICES) {
        read_vertices(raw, element, records, first);
        // A cloud's file is as large as the cloud, and need not be held beside it.
        if (raw->face_count == 0) {
            discard_pages(records.first, records.count * records.stride);
        }
        return true;
    }
    const ply_property *list = ply_corner_list(element);
    return list && list->length >= 3 && (list->type == PLY_INT32 || list->type == PLY_UINT32) &&
           !raw->corner_uvs && !raw->face_materials && !file->face_colors &&
           read_faces(raw, list, records, first);
}
