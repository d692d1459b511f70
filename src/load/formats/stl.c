// STL, as text and as binary. A facet's stored normal says only that it is flat: its corners' order gives the
// direction, since many exporters get the numbers wrong.
#include "load/formats/bytes.h"
#include "load/formats/non_finite.h"
#include "load/formats/scan.h"
#include "load/formats/vertex_colors.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, CHUNK_BYTES = 1 << 18, CHUNK_FACETS = 1 << 13 };

// Whole facets of a text file.
typedef struct stl_chunk {
    span text;
    ARRAY(vec3) corners;
} stl_chunk;

typedef struct stl_file {
    model_draft *draft;
    file_contents contents;
    text_file text;
    stl_chunk *chunks;
    size_t chunk_count;
    const char *solid_color; // the bytes after "COLOR=" in a binary file's title, or NULL
    atomic_bool has_normals;
    raw_mesh raw;
} stl_file;

static bool allocate(stl_file *file, size_t facets, bool has_colors) {
    raw_mesh *raw = &file->raw;
    if (!draft_check_count(file->draft, facets)) {
        return false;
    }
    raw->face_count = (uint32_t)facets;
    raw->position_count = raw->corner_count = 3 * raw->face_count;
    raw->material_count = 1;
    array_maker maker = {&raw->memory, file->draft->error, false};
    raw->positions = MAKE_ARRAY(&maker, vec3, raw->corner_count);
    raw->colors = MAKE_ARRAY(&maker, vec4, has_colors ? raw->corner_count : 0);
    raw->corners = MAKE_ARRAY(&maker, uint32_t, raw->corner_count);
    for (uint32_t i = 0; !maker.failed && i < raw->corner_count; i++) {
        raw->corners[i] = i;
    }
    return !maker.failed;
}

static bool expect_word(const text_file *text, span *rest, const char *word, const char *wanted,
                        tsr_error *error) {
    const span start = *rest;
    return span_is(scan_word(rest), word) || FAIL_EXPECTING(text, start, wanted, error);
}

// A degenerate facet's normal is often "nan", which counts as none.
static bool skip_normal(span *rest) {
    span after = *rest;
    bool is_given = false;
    if (span_is(scan_word(&after), "normal")) {
        for (int axis = 0; axis < 3; axis++) {
            span word = scan_word(&after);
            double value;
            is_given |= scan_number(&word, &value) && value != 0;
        }
        *rest = after;
    }
    return is_given;
}

static bool parse_facet(const text_file *text, span *rest, stl_chunk *chunk, tsr_error *error) {
    if (!expect_word(text, rest, "outer", "'outer loop'", error) ||
        !expect_word(text, rest, "loop", "'outer loop'", error)) {
        return false;
    }
    for (int corner = 0; corner < 3; corner++) {
        float position[3];
        if (!expect_word(text, rest, "vertex", "'vertex'", error) ||
            !scan_vertex_floats(text, rest, position, 3, error) ||
            !ARRAY_PUSH(chunk->corners, ((vec3){position[0], position[1], position[2]}), error)) {
            return false;
        }
    }
    return expect_word(text, rest, "endloop", "'endloop' after three vertices", error) &&
           expect_word(text, rest, "endfacet", "'endfacet'", error);
}

static bool parse_text_chunk(void *job, size_t index, int worker, tsr_error *error) {
    (void)worker;
    stl_file *file = job;
    stl_chunk *chunk = &file->chunks[index];
    bool has_normals = false;
    bool closed = false;
    for (span rest = span_trim(chunk->text); rest.at < rest.end;) {
        const span start = rest;
        const span keyword = scan_word(&rest);
        closed = span_is(keyword, "endsolid") || span_is(keyword, "end");
        if (span_is(keyword, "facet")) {
            has_normals |= skip_normal(&rest);
            if (!parse_facet(&file->text, &rest, chunk, error)) {
                return false;
            }
        } else if (closed || span_is(keyword, "solid") || span_is(keyword, "color")) {
            rest.at = scan_next_line_start(&file->text, rest.at);
        } else {
            return FAIL_EXPECTING(&file->text, start, "'facet' or 'endsolid'", error);
        }
    }
    if (has_normals) {
        atomic_store(&file->has_normals, true);
    }
    const span end = {chunk->text.end, chunk->text.end};
    return closed || index + 1 < file->chunk_count || FAIL_EXPECTING(&file->text, end, "'endsolid'", error);
}

// The start of the first line after `at` that begins a facet.
static const char *next_facet(const text_file *text, const char *at) {
    for (span rest = {scan_next_line_start(text, at), text->whole.end}, line;
         scan_line(text, &rest, &line);) {
        const span keyword = scan_word(&line);
        if (span_is(keyword, "facet")) {
            return keyword.at;
        }
    }
    return text->whole.end;
}

static bool read_text(stl_file *file) {
    model_draft *draft = file->draft;
    span rest = file->text.whole;
    file->chunks = ARENA_NEW(&draft->scratch, stl_chunk, span_length(rest) / CHUNK_BYTES + 1, draft->error);
    if (!file->chunks) {
        return false;
    }
    while (rest.at < rest.end) {
        const char *end =
            span_length(rest) > CHUNK_BYTES ? next_facet(&file->text, rest.at + CHUNK_BYTES) : rest.end;
        file->chunks[file->chunk_count++].text = (span){rest.at, end};
        rest.at = end;
    }
    bool done = pool_try(draft->context->workers, file->chunk_count, parse_text_chunk, file, draft->error);
    size_t corners = 0;
    for (size_t i = 0; i < file->chunk_count; i++) {
        corners += file->chunks[i].corners.count;
    }
    done = done && allocate(file, corners / 3, false);
    for (size_t i = 0, place = 0; i < file->chunk_count; i++) {
        for (size_t corner = 0; done && corner < file->chunks[i].corners.count; corner++) {
            file->raw.positions[place++] = file->chunks[i].corners.items[corner];
        }
        ARRAY_FREE(file->chunks[i].corners);
    }
    return done;
}

static const char *facet_at(const stl_file *file, size_t facet) {
    return file->contents.bytes + HEADER_BYTES + facet * FACET_BYTES;
}

static vec3 vector_at(const char *at) {
    return (vec3){bytes_float(at, false), bytes_float(at + 4, false), bytes_float(at + 8, false)};
}

// A facet's last two bytes may hold five bits each of colour. Materialise's programs put red lowest and clear
// the top bit to use it, and name the solid's colour in the title; the others do the opposite of both.
static vec4 facet_color(const stl_file *file, const char *facet) {
    const unsigned bits = bytes_uint16(facet + 48, false);
    const vec3 own = {(float)(bits & 31) / 31, (float)(bits >> 5 & 31) / 31, (float)(bits >> 10 & 31) / 31};
    const unsigned char *solid = (const unsigned char *)file->solid_color;
    if (!solid) {
        return bits >> 15 ? (vec4){own.z, own.y, own.x, 1} : (vec4){0.9F, 0.9F, 0.9F, 1};
    }
    return bits >> 15 ? (vec4){solid[0] / 255.0F, solid[1] / 255.0F, solid[2] / 255.0F, 1}
                      : (vec4){own.x, own.y, own.z, 1};
}

static void parse_binary_facets(void *job, size_t first, size_t end) {
    stl_file *file = job;
    const raw_mesh *raw = &file->raw;
    bool has_normals = false;
    for (size_t facet = first; facet < end; facet++) {
        const char *at = facet_at(file, facet);
        has_normals |= vec3_largest(vec3_abs(vector_at(at))) > 0;
        for (size_t corner = 3 * facet; corner < 3 * facet + 3; corner++) {
            raw->positions[corner] = vector_at(at + 12 * (corner % 3 + 1));
            if (raw->colors) {
                raw->colors[corner] = facet_color(file, at);
            }
        }
    }
    if (has_normals) {
        atomic_store(&file->has_normals, true);
    }
}

// Under "COLOR=", facets that are all zero come from an exporter that only copied the title.
static bool has_facet_colors(stl_file *file, size_t facets) {
    for (const char *at = file->contents.bytes; at + 10 <= file->contents.bytes + TITLE_BYTES; at++) {
        file->solid_color = memcmp(at, "COLOR=", 6) == 0 ? at + 6 : file->solid_color;
    }
    for (size_t facet = 0; facet < facets; facet++) {
        if (bytes_uint16(facet_at(file, facet) + 48, false) & (file->solid_color ? 0xffff : 0x8000)) {
            return true;
        }
    }
    return false;
}

// A program that writes to a stream cannot go back to fill in the count. A part of a facet counts as one.
static uint64_t count_facets(file_contents contents) {
    const uint32_t stated = bytes_uint32(contents.bytes + TITLE_BYTES, false);
    const bool is_blank = stated == 0 || stated == UINT32_MAX;
    return is_blank ? (contents.size - HEADER_BYTES + FACET_BYTES - 1) / FACET_BYTES : stated;
}

static bool read_binary(stl_file *file) {
    model_draft *draft = file->draft;
    const size_t size = file->contents.size;
    if (size < HEADER_BYTES) {
        return FAIL(draft->error, "%s: is too short for an STL file; it may be truncated", draft->path);
    }
    const size_t facets = (size_t)count_facets(file->contents);
    const size_t room = (size - HEADER_BYTES) / FACET_BYTES;
    if (facets > room) {
        return FAIL(draft->error, "%s: counts %zu facets but has room for %zu; it may be truncated",
                    draft->path, facets, room);
    }
    if (facets < room &&
        !draft_warn(draft, WARNING_MALFORMED_MODEL,
                    "counts %zu facets but has room for %zu; the rest is left out", facets, room)) {
        return false;
    }
    if (!allocate(file, facets, has_facet_colors(file, facets))) {
        return false;
    }
    pool_run_ranges(draft->context->workers, facets, CHUNK_FACETS, parse_binary_facets, file);
    return true;
}

// A binary file's title may begin with "solid" too. But its count of facets has a high byte that is no
// letter: the limit on triangles keeps it below 12, and 0 in nearly every file; a blank count may be all
// ones.
static bool is_binary(const stl_file *file) {
    const file_contents contents = file->contents;
    span start = file->text.whole;
    const span first = scan_word(&start);
    if (span_length(first) < 5 || !span_is((span){first.at, first.at + 5}, "solid")) {
        return true;
    }
    return contents.size >= HEADER_BYTES &&
           ((unsigned char)contents.bytes[HEADER_BYTES - 1] < '\t' ||
            contents.bytes[HEADER_BYTES - 1] == '\xff' ||
            HEADER_BYTES + FACET_BYTES * count_facets(contents) == contents.size);
}

static bool read_model(stl_file *file) {
    model_draft *draft = file->draft;
    if (!draft_read_file(draft, draft->path, &file->contents) ||
        !text_file_open(&file->text, draft->path, file->contents, draft->error) ||
        !(is_binary(file) ? read_binary(file) : read_text(file))) {
        return false;
    }
    arena_release(&draft->scratch, file->contents.bytes);
    if (file->raw.colors) {
        vertex_colors_decode(draft->context, file->raw.colors, file->raw.position_count);
    }
    if (draft->options.normals == NORMALS_AUTO && atomic_load(&file->has_normals)) {
        draft->options.normals = NORMALS_FLAT;
    }
    const material *plain = draft_plain_material(draft, file->raw.colors != NULL);
    return plain && non_finite_remove(draft, &file->raw, (raw_companions){0}) &&
           draft_add_faces(draft, &file->raw, plain);
}

bool stl_read(model_draft *draft) {
    stl_file file = {.draft = draft};
    const bool done = read_model(&file);
    arena_free(&file.raw.memory);
    return done;
}
