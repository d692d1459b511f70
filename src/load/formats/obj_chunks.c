#include "load/formats/obj_chunks.h"

#include "base/hash.h"

typedef enum statement { POSITION, UV, NORMAL, FACE, LINE, POINTS, SMOOTHING, IGNORED, NOTED } statement;

// Consumes the keyword, unless the statement is NOTED.
static inline statement classify(span *line) {
    const char *at = line->at;
    if (at[0] == '#') {
        return strncmp(at, "#MRGB ", 6) == 0 ? NOTED : IGNORED;
    }
    if (at[0] == 'v' && (at[1] == 't' || at[1] == 'n') && scan_is_blank(at + 2)) {
        line->at += 2;
        return at[1] == 't' ? UV : NORMAL;
    }
    static const char LETTERS[] = "vflpsgo";
    static const statement KINDS[] = {POSITION, FACE, LINE, POINTS, SMOOTHING, IGNORED, IGNORED};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (at[0] == LETTERS[i] && scan_is_blank(at + 1)) {
            line->at++;
            return KINDS[i];
        }
    }
    return NOTED;
}

// Sixteen letters at a time, after the blank that begins the line. 0 if it may have a comment or a
// continuation.
static size_t count_plain_words(span line) {
    typedef uint8_t letters __attribute__((vector_size(16)));
    static const letters PLACES = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    size_t count = 0;
    for (const char *at = line.at + 1; at < line.end; at += sizeof(letters)) {
        letters before;
        letters now;
        memcpy(&before, at - 1, sizeof before);
        memcpy(&now, at, sizeof now);
        const letters within = (letters)(PLACES < (uint8_t)(line.end - at < 16 ? line.end - at : 16));
        const letters starts = (letters)((now > ' ') & (before <= ' ')) & 1;
        const letters special = (letters)((now == '#') | (now == '\\')) & 0x80;
        const letters marks = (starts | special) & within;
        uint64_t halves[2];
        memcpy(halves, &marks, sizeof halves);
        if ((halves[0] | halves[1]) & 0x8080808080808080U) {
            return 0;
        }
        count += (halves[0] + halves[1]) * 0x0101010101010101U >> 56;
    }
    return count;
}

static size_t count_words(span line) {
    const size_t plain = (unsigned char)*line.at <= ' ' ? count_plain_words(line) : 0;
    if (plain > 0) {
        return plain;
    }
    size_t count = 0;
    bool was_blank = true;
    for (const char *at = line.at; at < line.end && *at != '#'; at++) {
        const bool blank = scan_is_blank(at);
        count += was_blank & !blank;
        was_blank = blank;
    }
    return count;
}

// A face of one or two corners is how some exporters write a loose vertex or edge.
static statement element_kind(statement kind, size_t corner_count) {
    return corner_count == 1 ? POINTS : kind == FACE && corner_count == 2 ? LINE : kind;
}

static bool count_element(const obj_file *file, obj_counts *counts, statement kind, span line,
                          tsr_error *error) {
    const size_t corners = count_words(line);
    const statement taken_as = element_kind(kind, corners);
    if (corners == 0 || (taken_as != kind && line.end == file->text.whole.end)) {
        return FAIL_EXPECTING(&file->text, ((span){line.end, line.end}), "a vertex index", error);
    }
    counts->faces += taken_as == FACE;
    counts->corners += taken_as == FACE ? corners : 0;
    counts->line_ends += taken_as == LINE ? 2 * (corners - 1) : 0;
    counts->points += taken_as == POINTS ? corners : 0;
    return true;
}

bool obj_count_chunk(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    const obj_file *file = job;
    obj_chunk *chunk = &file->chunks[index];
    obj_counts counts = {0};
    for (span rest = chunk->text, line; scan_line(&file->text, &rest, &line);) {
        const statement kind = classify(&line);
        counts.positions += kind == POSITION;
        counts.uvs += kind == UV;
        counts.normals += kind == NORMAL;
        if (kind == SMOOTHING) {
            chunk->last_smoothing = scan_word(&line);
        } else if (kind == FACE || kind == LINE || kind == POINTS) {
            if (!count_element(file, &counts, kind, line, error)) {
                return false;
            }
        } else if (kind == NOTED && !ARRAY_PUSH(chunk->notes, ((obj_note){.line = line}), error)) {
            return false;
        }
    }
    chunk->own = counts;
    return true;
}

uint32_t obj_smoothing_group(span name) {
    double number;
    if (scan_number(&name, &number)) {
        return (uint32_t)floor_to_int((float)number);
    }
    return span_is(name, "off") ? 0 : (uint32_t)hash_bytes(0, name.at, span_length(name)) | 1U << 31;
}

typedef struct parser {
    obj_file *file;
    obj_counts done;
    uint32_t material, smoothing;
    bool has_colors;
    tsr_error *error;
} parser;

// For a line whose numbers have been read once already.
static vec3 position_from_origin(span line, dvec3 origin) {
    double exact[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!scan_number(&line, &exact[axis])) {
            return vec3_splat(NAN);
        }
    }
    return dvec3_rounded(dvec3_subtract((dvec3){exact[0], exact[1], exact[2]}, origin));
}

// x y z, then nothing, a weight, or a colour that may have an alpha.
static bool parse_position(parser *state, span line) {
    const text_file *text = &state->file->text;
    const char *start = line.at;
    float values[7];
    int count = 3;
    if (!scan_vertex_floats(text, &line, values, count, state->error)) {
        return false;
    }
    for (; count < 7 && scan_more(&line); count++) {
        if (!scan_vertex_floats(text, &line, &values[count], 1, state->error)) {
            return false;
        }
    }
    if (count == 5 || scan_more(&line)) {
        return FAIL_AT(text, start, state->error,
                       "a vertex takes 3 numbers, 4 with a weight, or 6 with a colour");
    }
    const size_t vertex = state->done.positions++;
    state->file->raw.positions[vertex] =
        dvec3_is_zero(state->file->origin)
            ? (vec3){values[0], values[1], values[2]}
            : position_from_origin((span){start, line.end}, state->file->origin);
    if (count >= 6) {
        state->file->raw.colors[vertex] = (vec4){values[3], values[4], values[5], 1};
        state->has_colors = true;
    }
    return true;
}

static bool parse_uv(parser *state, span line) {
    const text_file *text = &state->file->text;
    float uv[2] = {0, 0};
    if (!scan_vertex_floats(text, &line, &uv[0], 1, state->error) ||
        (scan_more(&line) && !scan_vertex_floats(text, &line, &uv[1], 1, state->error))) {
        return false;
    }
    state->file->raw.uvs[0][state->done.uvs++] = (vec2){uv[0], 1 - uv[1]};
    return true;
}

static bool parse_normal(parser *state, span line) {
    float normal[3];
    if (!scan_vertex_floats(&state->file->text, &line, normal, 3, state->error)) {
        return false;
    }
    state->file->raw.normals[state->done.normals++] = (vec3){normal[0], normal[1], normal[2]};
    return true;
}

// Indices count from 1, or back from the items so far.
__attribute__((always_inline)) static inline bool resolve(const parser *state, const char *at,
                                                          const char *kind, int64_t written, size_t so_far,
                                                          size_t total, uint32_t *index) {
    const int64_t place = written < 0 ? (int64_t)so_far + written : written - 1;
    *index = (uint32_t)place;
    return (uint64_t)place < total ||
           FAIL_AT(&state->file->text, at, state->error, "%s index %lld is out of range: %s %zu%s", kind,
                   (long long)written, written < 0 ? "the lines above it have" : "the file has",
                   written < 0 ? so_far : total, written == 0 ? ", counted from 1" : "");
}

typedef struct corner {
    uint32_t position, uv, normal;
} corner;

// POSITION[/[UV][/NORMAL]]. Exporters write 0 for a UV or a normal that is not there.
__attribute__((always_inline)) static inline bool parse_corner(const parser *state, span *line,
                                                               corner *parsed) {
    const span start = *line;
    int64_t written[3] = {0, 0, 0};
    const bool has_position = scan_digits(line, &written[0]);
    if (*line->at == '/') {
        line->at++;
        scan_digits(line, &written[1]);
    }
    if (*line->at == '/') {
        line->at++;
        scan_digits(line, &written[2]);
    }
    if (!has_position || !(scan_is_blank(line->at) || *line->at == '#')) {
        return FAIL_EXPECTING(&state->file->text, start, "a vertex index", state->error);
    }
    const obj_counts *done = &state->done;
    const obj_counts *total = &state->file->total;
    parsed->uv = parsed->normal = RAW_NONE;
    return resolve(state, start.at, "vertex", written[0], done->positions, total->positions,
                   &parsed->position) &&
           (!written[1] || resolve(state, start.at, "UV", written[1], done->uvs, total->uvs, &parsed->uv)) &&
           (!written[2] ||
            resolve(state, start.at, "normal", written[2], done->normals, total->normals, &parsed->normal));
}

static void add_loose(const parser *state, loose_vertices *loose, size_t *done, uint32_t vertex) {
    loose->vertices[*done] = vertex;
    loose->materials[(*done)++] = state->material;
}

static bool parse_loose(parser *state, statement kind, span line) {
    const statement taken_as = element_kind(kind, count_words(line));
    corner next;
    for (uint32_t previous = RAW_NONE; scan_more(&line); previous = next.position) {
        if (!parse_corner(state, &line, &next)) {
            return false;
        }
        if (taken_as == POINTS) {
            add_loose(state, &state->file->points, &state->done.points, next.position);
        } else if (previous != RAW_NONE) {
            add_loose(state, &state->file->lines, &state->done.line_ends, previous);
            add_loose(state, &state->file->lines, &state->done.line_ends, next.position);
        }
    }
    return true;
}

static void add_corner(parser *state, corner added) {
    const raw_mesh *raw = &state->file->raw;
    const size_t place = state->done.corners++;
    raw->corners[place] = added.position;
    if (raw->corner_uvs) {
        raw->corner_uvs[place] = added.uv;
    }
    if (raw->corner_normals) {
        raw->corner_normals[place] = added.normal;
    }
}

static bool parse_face(parser *state, const span whole) {
    span line = whole;
    corner first[2];
    for (int i = 0; i < 2 && scan_more(&line); i++) {
        if (!parse_corner(state, &line, &first[i])) {
            return false;
        }
    }
    if (!scan_more(&line)) {
        return parse_loose(state, FACE, whole);
    }
    add_corner(state, first[0]);
    add_corner(state, first[1]);
    do {
        corner next;
        if (!parse_corner(state, &line, &next)) {
            return false;
        }
        add_corner(state, next);
    } while (scan_more(&line));

    const raw_mesh *raw = &state->file->raw;
    const size_t face = state->done.faces++;
    if (raw->face_starts) {
        raw->face_starts[face + 1] = (uint32_t)state->done.corners;
    }
    if (raw->face_materials) {
        raw->face_materials[face] = state->material;
    }
    if (raw->face_smoothing) {
        raw->face_smoothing[face] = state->smoothing;
    }
    return true;
}

static bool parse_statement(parser *state, statement kind, span line) {
    switch (kind) {
    case POSITION:
        return parse_position(state, line);
    case UV:
        return parse_uv(state, line);
    case NORMAL:
        return parse_normal(state, line);
    case FACE:
        return parse_face(state, line);
    case LINE:
    case POINTS:
        return parse_loose(state, kind, line);
    case SMOOTHING:
        state->smoothing = obj_smoothing_group(scan_word(&line));
        return true;
    default:
        return true;
    }
}

bool obj_parse_chunk(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    obj_file *file = job;
    obj_chunk *chunk = &file->chunks[index];
    parser state = {file, chunk->before, chunk->material, chunk->smoothing, false, error};
    size_t notes = 0;
    for (span rest = chunk->text, line; scan_line(&file->text, &rest, &line);) {
        const statement kind = classify(&line);
        if (kind == NOTED) {
            state.material = chunk->notes.items[notes++].material;
        } else if (!parse_statement(&state, kind, line)) {
            return false;
        }
    }
    chunk->has_colors = state.has_colors;
    return true;
}
