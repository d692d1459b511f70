// The body of a PLY file, a record at a time. A serial skim finds where each chunk of records starts; the
// chunks are then parsed in parallel, straight into place.
#include "load/formats/ply_records.h"

#include "load/formats/ply_table.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct cursor {
    const ply_file *file;
    const ply_element *element;
    ply_encoding encoding;
    size_t record;
    span rest;
    span line; // of a text record
    size_t faces, corners;
    atomic_bool *has_surplus; // set by a text record with more numbers than the header declares
    tsr_error *error;
} cursor;

PRINTF_LIKE(2) static void record_error(const cursor *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(place->error, format, arguments);
    va_end(arguments);
    const text_file *text = &place->file->text;
    error_prefix(place->error, "%s %zu of %zu: ", place->element->name.text, place->record + 1,
                 place->element->count);
    if (place->encoding == PLY_ASCII) {
        error_prefix(place->error, "%s:%zu: ", text->path, text_file_line(text, place->line.at));
    } else {
        error_prefix(place->error, "%s: ", text->path);
    }
}
#define FAIL_IN_RECORD(...) (record_error(__VA_ARGS__), false)

static bool fail_truncated(const cursor *place) {
    return FAIL_IN_RECORD(place, "the file ends here; it is truncated, or its header counts too many");
}

static inline bool begin_record(cursor *place) {
    if (place->encoding != PLY_ASCII || scan_line(&place->file->text, &place->rest, &place->line)) {
        return true;
    }
    place->line = place->rest;
    return fail_truncated(place);
}

__attribute__((always_inline)) static inline bool take(cursor *place, ply_type type, double *value) {
    if (place->encoding == PLY_ASCII) {
        return scan_number(&place->line, value) || scan_non_finite(&place->line, value) ||
               FAIL_EXPECTING(&place->file->text, place->line, "a number", place->error);
    }
    if (span_length(place->rest) < ply_type_size(type)) {
        return fail_truncated(place);
    }
    *value = ply_decode(place->rest.at, type, place->encoding == PLY_BIG_ENDIAN);
    place->rest.at += ply_type_size(type);
    return true;
}

static inline bool skip(cursor *place, ply_type type, size_t count) {
    if (place->encoding != PLY_ASCII) {
        if (span_length(place->rest) < (uint64_t)count * ply_type_size(type)) {
            return fail_truncated(place);
        }
        place->rest.at += count * ply_type_size(type);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (span_length(scan_word(&place->line)) == 0) {
            return FAIL_EXPECTING(&place->file->text, place->line, "a number", place->error);
        }
    }
    return true;
}

// 1 for a property that is not a list.
__attribute__((always_inline)) static inline bool take_length(cursor *place, const ply_property *property,
                                                              size_t *length) {
    double value = 1;
    if (property->length_type != PLY_NO_TYPE && !take(place, property->length_type, &value)) {
        return false;
    }
    if (!(value >= 0 && value <= (double)span_length(place->file->text.whole)) ||
        value != (double)(int64_t)value) {
        return FAIL_IN_RECORD(place, "a list cannot have %.10g items in a file of this size", value);
    }
    *length = (size_t)(int64_t)value;
    return true;
}

static inline bool to_vertex(const cursor *place, double value, uint32_t *vertex) {
    const uint32_t count = place->file->raw.position_count;
    if (!(value >= 0 && value < count) || value != (double)(uint32_t)value) {
        return FAIL_IN_RECORD(place, "vertex index %.10g is out of range: the file has %u, counted from 0",
                              value, count);
    }
    *vertex = (uint32_t)value;
    return true;
}

// Each index after two makes a triangle, every other one turned over; -1 starts afresh. With no `corners`, it
// only counts.
static bool take_strips(cursor *place, ply_type type, size_t length, uint32_t *corners) {
    uint32_t last[3] = {0, 0, 0};
    for (size_t i = 0, run = 0; i < length; i++) {
        double value;
        if (!take(place, type, &value) || (corners && value != -1 && !to_vertex(place, value, &last[2]))) {
            return false;
        }
        run = value == -1 ? 0 : run + 1;
        if (run >= 3 && corners) {
            const uint32_t triangle[3] = {last[run % 2 == 0], last[run % 2], last[2]};
            memcpy(corners + place->corners, triangle, sizeof triangle);
        }
        place->faces += run >= 3;
        place->corners += run >= 3 ? 3 : 0;
        last[0] = last[1];
        last[1] = last[2];
    }
    return true;
}

static inline bool skim_record(cursor *place, size_t *short_faces) {
    const ply_element *element = place->element;
    const bool is_text = place->encoding == PLY_ASCII;
    if (!begin_record(place)) {
        return false;
    }
    for (size_t i = 0; i < element->properties.count && (!is_text || element->has[PLY_CORNERS]); i++) {
        const ply_property *property = &element->properties.items[i];
        size_t length;
        if (!take_length(place, property, &length)) {
            return false;
        }
        if (property->role == PLY_CORNERS && element->kind == PLY_STRIPS) {
            if (!take_strips(place, property->type, length, NULL)) {
                return false;
            }
            continue;
        }
        if (!skip(place, property->type, length)) {
            return false;
        }
        if (property->role == PLY_CORNERS) {
            *short_faces += length < 3;
            place->faces += length >= 3;
            place->corners += length >= 3 ? length : 0;
        }
    }
    return true;
}

static void skip_table_records(cursor *place, size_t count, size_t *short_faces) {
    const ply_property *list = ply_corner_list(place->element);
    place->rest.at += count * place->element->record_size;
    if (list && list->length < 3) {
        *short_faces += count;
    } else if (list) {
        place->faces += count;
        place->corners += count * list->length;
    }
}

static bool skim_element(ply_file *file, ply_element *element, cursor *place, pool *workers) {
    const bool is_table = ply_find_table(file, element, place->rest, workers);
    for (size_t first = 0; first < element->count; first += PLY_CHUNK_RECORDS) {
        element->chunks[first / PLY_CHUNK_RECORDS] =
            (ply_chunk){place->rest.at, place->faces, place->corners};
        const size_t end = ply_chunk_end(element, first);
        if (is_table) {
            skip_table_records(place, end - first, &file->short_faces);
        }
        for (place->record = first; !is_table && place->record < end; place->record++) {
            if (!skim_record(place, &file->short_faces)) {
                return false;
            }
        }
    }
    return true;
}

bool ply_find_chunks(ply_file *file, model_draft *draft) {
    cursor place = {file, .encoding = file->encoding, .rest = {file->body, file->text.whole.end},
                    .error = draft->error};
    for (size_t i = 0; i < file->elements.count; i++) {
        ply_element *element = &file->elements.items[i];
        element->count = element->properties.count > 0 ? element->count : 0;
        element->chunks =
            ARENA_NEW(&draft->scratch, ply_chunk, element->count / PLY_CHUNK_RECORDS + 1, draft->error);
        place.element = element;
        if (!element->chunks || !skim_element(file, element, &place, draft->context->workers)) {
            return false;
        }
    }
    file->faces = place.faces;
    file->corners = place.corners;
    scan_more(&place.rest);
    return span_length(place.rest) == 0 ||
           draft_warn(draft, WARNING_MALFORMED_MODEL,
                      "%zu bytes follow the last record that the header counts, and are left out",
                      span_length(place.rest));
}

static inline bool take_corners(cursor *place, ply_type type, size_t length) {
    uint32_t *corners = place->file->raw.corners + place->corners;
    for (size_t i = 0; i < length; i++) {
        double value;
        if (!take(place, type, &value) || !to_vertex(place, value, &corners[i])) {
            return false;
        }
    }
    place->corners += length;
    return true;
}

// The list may come before the corners, so it is read once they are known.
static bool take_corner_uvs(cursor *list, ply_type type, size_t length, size_t corner_count) {
    const raw_mesh *raw = &list->file->raw;
    if (length != 0 && length != 2 * corner_count) {
        return FAIL_IN_RECORD(list, "'texcoord' has %zu numbers for %zu corners", length, corner_count);
    }
    for (size_t corner = list->corners; corner < list->corners + corner_count; corner++) {
        double uv[2] = {0, 0};
        if (length > 0 && (!take(list, type, &uv[0]) || !take(list, type, &uv[1]))) {
            return false;
        }
        raw->uvs[0][corner] = (vec2){(float)uv[0], 1 - (float)uv[1]};
        raw->corner_uvs[corner] = length > 0 ? (uint32_t)corner : RAW_NONE;
    }
    return true;
}

typedef struct record {
    double values[PLY_ROLE_COUNT];
    size_t first_corner;
    cursor uv_list;
    ply_type uv_type;
    size_t uv_length;
} record;

static inline bool take_property(cursor *place, const ply_property *property, record *taken) {
    if (property->role < PLY_CORNERS) {
        return take(place, property->type, &taken->values[property->role]);
    }
    size_t length;
    if (!take_length(place, property, &length)) {
        return false;
    }
    if (property->role == PLY_CORNERS && length >= 3) {
        return place->element->kind == PLY_STRIPS
                   ? take_strips(place, property->type, length, place->file->raw.corners)
                   : take_corners(place, property->type, length);
    }
    if (property->role == PLY_CORNER_UVS) {
        taken->uv_list = *place;
        taken->uv_type = property->type;
        taken->uv_length = length;
    }
    return skip(place, property->type, length);
}

static vec4 color_of(const ply_element *element, const double *values) {
    return ply_color(element, (vec4){(float)values[PLY_RED], (float)values[PLY_GREEN],
                                     (float)values[PLY_BLUE], (float)values[PLY_ALPHA]});
}

static inline void store_vertex(const cursor *place, const double *values) {
    const raw_mesh *raw = &place->file->raw;
    const size_t vertex = place->record;
    raw->positions[vertex] = dvec3_rounded(
        dvec3_subtract((dvec3){values[PLY_X], values[PLY_Y], values[PLY_Z]}, place->file->origin));
    if (raw->normals) {
        raw->normals[vertex] = (vec3){(float)values[PLY_NX], (float)values[PLY_NY], (float)values[PLY_NZ]};
    }
    if (raw->uvs[0] && !raw->corner_uvs) {
        raw->uvs[0][vertex] = (vec2){(float)values[PLY_U], 1 - (float)values[PLY_V]};
    }
    if (raw->colors) {
        raw->colors[vertex] = color_of(place->element, values);
    }
}

static inline bool store_face(cursor *place, record *taken) {
    const raw_mesh *raw = &place->file->raw;
    const size_t corner_count = place->corners - taken->first_corner;
    if (corner_count == 0) {
        return true;
    }
    const size_t face = place->faces++;
    if (raw->face_starts) {
        raw->face_starts[face + 1] = (uint32_t)place->corners;
    }
    if (place->file->face_colors) {
        place->file->face_colors[face] = color_of(place->element, taken->values);
    }
    if (raw->face_materials) {
        // The last material is for faces without a texture.
        const double number = taken->values[PLY_TEXTURE];
        raw->face_materials[face] =
            number >= 0 && number < raw->material_count ? (uint32_t)number : raw->material_count - 1;
    }
    taken->uv_list.corners = taken->first_corner;
    return !raw->corner_uvs ||
           take_corner_uvs(&taken->uv_list, taken->uv_type, taken->uv_length, corner_count);
}

static inline bool read_record(cursor *place, record *taken) {
    const ply_element *element = place->element;
    taken->first_corner = place->corners;
    if (!begin_record(place)) {
        return false;
    }
    for (size_t i = 0; i < element->properties.count; i++) {
        if (!take_property(place, &element->properties.items[i], taken)) {
            return false;
        }
    }
    if (place->encoding == PLY_ASCII && scan_more(&place->line)) {
        atomic_store_explicit(place->has_surplus, true, memory_order_relaxed);
    }
    if (element->kind == PLY_EDGES) {
        uint32_t *ends = place->file->lines.vertices + 2 * place->record;
        return to_vertex(place, taken->values[PLY_FROM], &ends[0]) &&
               to_vertex(place, taken->values[PLY_TO], &ends[1]);
    }
    if (element->kind == PLY_VERTICES) {
        store_vertex(place, taken->values);
    }
    return element->kind != PLY_FACES || store_face(place, taken);
}

static bool read_chunk(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    cursor place = *(const cursor *)job;
    if (place.element->record_size > 0 && ply_read_table_chunk(place.file, place.element, index)) {
        return true;
    }
    const ply_chunk *chunk = &place.element->chunks[index];
    place.rest = (span){chunk->start, place.file->text.whole.end};
    place.faces = chunk->faces;
    place.corners = chunk->corners;
    place.error = error;
    record taken = {.uv_list = place};
    const size_t end = ply_chunk_end(place.element, index * PLY_CHUNK_RECORDS);
    for (place.record = index * PLY_CHUNK_RECORDS; place.record < end; place.record++) {
        if (!read_record(&place, &taken)) {
            return false;
        }
    }
    return true;
}

bool ply_read_element(ply_file *file, const ply_element *element, model_draft *draft) {
    atomic_bool has_surplus = false;
    cursor start = {file, element, .encoding = file->encoding, .has_surplus = &has_surplus};
    return pool_try(draft->context->workers, (element->count + PLY_CHUNK_RECORDS - 1) / PLY_CHUNK_RECORDS,
                    read_chunk, &start, draft->error) &&
           (!has_surplus ||
            draft_warn(draft, WARNING_MALFORMED_MODEL,
                       "'%s' records have more numbers than the header declares; the rest are left out",
                       element->name.text));
}

bool ply_read_column(const ply_file *file, const ply_element *element, size_t column, vec2 *values,
                     tsr_error *error) {
    cursor place = {file, element, file->encoding, .rest = {element->chunks[0].start, file->text.whole.end},
                    .error = error};
    for (; place.record < element->count; place.record++) {
        double value = 0;
        bool is_kept = true;
        bool done = begin_record(&place);
        for (size_t i = 0; done && i < element->properties.count; i++) {
            const ply_property *property = &element->properties.items[i];
            size_t length = 0;
            done =
                take_length(&place, property, &length) &&
                (i == column ? take(&place, property->type, &value) : skip(&place, property->type, length));
            is_kept &= property->role != PLY_CORNERS || length >= 3;
        }
        if (!done) {
            return false;
        }
        if (is_kept) {
            *values++ = (vec2){(float)value, 0};
        }
    }
    return true;
}
