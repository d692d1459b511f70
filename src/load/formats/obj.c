// Wavefront OBJ, from its chunks and materials to parts of a model.
#include "load/formats/mtl_materials.h"
#include "load/formats/obj_chunks.h"
#include "load/formats/vertex_colors.h"

enum { CHUNK_BYTES = 1 << 18 };

typedef struct obj_reader {
    model_draft *draft;
    obj_file file;
    mtl_library library;
    size_t painted; // vertices that polypaint has reached
} obj_reader;

static bool split_into_chunks(obj_file *file, model_draft *draft) {
    span rest = file->text.whole;
    file->chunks = ARENA_NEW(&draft->scratch, obj_chunk, span_length(rest) / CHUNK_BYTES + 1, draft->error);
    while (file->chunks && rest.at < rest.end) {
        const char *end = span_length(rest) > CHUNK_BYTES
                              ? scan_next_line_start(&file->text, rest.at + CHUNK_BYTES)
                              : rest.end;
        file->chunks[file->chunk_count++].text = (span){rest.at, end};
        rest.at = end;
    }
    return file->chunks != NULL;
}

static bool follow_note(obj_reader *reader, span line, uint32_t *material_index) {
    static const char *const HARMLESS[] = {
        "#MRGB", "mg",  "lod",  "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj",
        "vp",    "deg", "bmat", "step",  "cstype",   "parm",     "trim",       "hole",
        "scrv",  "sp",  "end",  "con",   "ctech",    "stech",    "curv2"};
    static const char *const UNDRAWN[] = {"curv", "surf", "call", "csh", "usemap", "maplib"};
    model_draft *draft = reader->draft;
    const span keyword = scan_word(&line);
    if (span_is(keyword, "usemtl")) {
        return draft->options.skip_materials || mtl_use(&reader->library, span_trim(line), material_index);
    }
    if (span_is(keyword, "mtllib")) {
        return draft->options.skip_materials || mtl_add_files(&reader->library, span_trim(line));
    }
    if (span_is_among(keyword, HARMLESS, COUNT_OF(HARMLESS))) {
        return true;
    }
    if (span_is_among(keyword, UNDRAWN, COUNT_OF(UNDRAWN))) {
        return draft_warn(draft, WARNING_UNSUPPORTED, "'%s' is not drawn: only faces, lines and points are",
                          span_excerpt(keyword).text);
    }
    if (line.end == reader->file.text.whole.end && !scan_more(&line)) {
        return FAIL_AT(&reader->file.text, line.at, draft->error,
                       "the file ends in '%s'; it may be truncated", span_excerpt(keyword).text);
    }
    return draft_warn(draft, WARNING_MALFORMED_MODEL, "unknown statement '%s' is left out",
                      span_excerpt(keyword).text);
}

static obj_counts add_counts(obj_counts a, obj_counts b) {
    return (obj_counts){a.positions + b.positions, a.uvs + b.uvs,         a.normals + b.normals,
                        a.faces + b.faces,         a.corners + b.corners, a.line_ends + b.line_ends,
                        a.points + b.points};
}

// Tells each chunk what came before it.
static bool link_chunks(obj_reader *reader, bool *has_smoothing) {
    obj_file *file = &reader->file;
    uint32_t material_index = 0;
    uint32_t smoothing = 0;
    for (size_t i = 0; i < file->chunk_count; i++) {
        obj_chunk *chunk = &file->chunks[i];
        chunk->before = file->total;
        chunk->material = material_index;
        chunk->smoothing = smoothing;
        file->total = add_counts(file->total, chunk->own);
        for (size_t note = 0; note < chunk->notes.count; note++) {
            if (!follow_note(reader, chunk->notes.items[note].line, &material_index)) {
                return false;
            }
            chunk->notes.items[note].material = material_index;
        }
        if (chunk->last_smoothing.at) {
            smoothing = obj_smoothing_group(chunk->last_smoothing);
            *has_smoothing = true;
        }
    }
    return true;
}

static bool allocate(obj_reader *reader, bool has_smoothing) {
    obj_file *file = &reader->file;
    const obj_counts total = file->total;
    const size_t counts[] = {total.positions, total.uvs / 3,       total.normals / 3,
                             total.points,    total.line_ends / 2, total.corners - 2 * total.faces};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (!draft_check_count(reader->draft, counts[i])) {
            return false;
        }
    }
    raw_mesh *raw = &file->raw;
    raw->position_count = (uint32_t)total.positions;
    raw->normal_count = (uint32_t)total.normals;
    raw->uv_count = (uint32_t)total.uvs;
    raw->corner_count = (uint32_t)total.corners;
    raw->face_count = (uint32_t)total.faces;
    raw->material_count = (uint32_t)reader->library.entries.count;

    array_maker maker = {&raw->memory, reader->draft->error, false};
    raw->positions = MAKE_ARRAY(&maker, vec3, total.positions);
    raw->colors = MAKE_ARRAY(&maker, vec4, total.positions); // its pages stay untouched unless there are any
    raw->normals = MAKE_ARRAY(&maker, vec3, total.normals);
    raw->uvs[0] = MAKE_ARRAY(&maker, vec2, total.uvs);
    raw->corners = MAKE_ARRAY(&maker, uint32_t, total.corners);
    raw->corner_normals = MAKE_ARRAY(&maker, uint32_t, total.normals ? total.corners : 0);
    raw->corner_uvs = MAKE_ARRAY(&maker, uint32_t, total.uvs ? total.corners : 0);
    raw->face_starts = MAKE_ARRAY(&maker, uint32_t, total.corners == 3 * total.faces ? 0 : total.faces + 1);
    raw->face_materials = MAKE_ARRAY(&maker, uint32_t, raw->material_count > 1 ? total.faces : 0);
    raw->face_smoothing = MAKE_ARRAY(&maker, uint32_t, has_smoothing ? total.faces : 0);
    maker.memory = &reader->draft->scratch;
    file->lines.vertices = MAKE_ARRAY(&maker, uint32_t, total.line_ends);
    file->lines.materials = MAKE_ARRAY(&maker, uint32_t, total.line_ends);
    file->points.vertices = MAKE_ARRAY(&maker, uint32_t, total.points);
    file->points.materials = MAKE_ARRAY(&maker, uint32_t, total.points);
    file->lines.count = total.line_ends;
    file->points.count = total.points;
    return !maker.failed;
}

// ZBrush's polypaint: comments that give each vertex in turn a mask and a colour, as MMRRGGBB.
static bool read_polypaint(obj_reader *reader, span line) {
    const raw_mesh *raw = &reader->file.raw;
    for (span digits = scan_word(&line); digits.at < digits.end; digits.at += 8) {
        int bytes[4];
        for (int i = 0; i < 4; i++) {
            bytes[i] = span_length(digits) >= 8 ? scan_hex_byte(digits.at + 2 * i) : -1;
            if (bytes[i] < 0) {
                return FAIL_EXPECTING(&reader->file.text, digits, "polypaint as MMRRGGBB",
                                      reader->draft->error);
            }
        }
        if (reader->painted < raw->position_count) {
            raw->colors[reader->painted++] =
                (vec4){(float)bytes[1] / 255, (float)bytes[2] / 255, (float)bytes[3] / 255, 1};
        }
    }
    return true;
}

static bool gather_colors(obj_reader *reader) {
    raw_mesh *raw = &reader->file.raw;
    bool has_colors = false;
    for (size_t i = 0; i < reader->file.chunk_count; i++) {
        const obj_chunk *chunk = &reader->file.chunks[i];
        has_colors |= chunk->has_colors;
        for (size_t note = 0; note < chunk->notes.count; note++) {
            span line = chunk->notes.items[note].line;
            if (span_is(scan_word(&line), "#MRGB") && !read_polypaint(reader, line)) {
                return false;
            }
        }
    }
    if (!has_colors && reader->painted == 0) {
        arena_release(&raw->memory, raw->colors);
        raw->colors = NULL;
    }
    return true;
}

static void decode_colors(const tsr_context *context, const raw_mesh *raw) {
    vertex_colors_decode(context, raw->colors, raw->position_count);
    for (uint32_t i = 0; i < raw->position_count; i++) {
        raw->colors[i] = raw->colors[i].w == 0 ? (vec4){1, 1, 1, 1} : raw->colors[i];
    }
}

static bool parse_chunks(obj_file *file, model_draft *draft) {
    pool *workers = draft->context->workers;
    if (!pool_try(workers, file->chunk_count, obj_parse_chunk, file, draft->error)) {
        return false;
    }
    if (!draft_choose_origin(draft, &file->raw)) {
        return true;
    }
    file->origin = draft->space.origin;
    return pool_try(workers, file->chunk_count, obj_parse_chunk, file, draft->error);
}

static bool read_geometry(obj_reader *reader) {
    model_draft *draft = reader->draft;
    obj_file *file = &reader->file;
    file_contents contents;
    if (!draft_read_file(draft, draft->path, &contents) ||
        !text_file_open(&file->text, draft->path, contents, draft->error)) {
        return false;
    }
    file->text.continues = true;
    pool *workers = draft->context->workers;
    bool has_smoothing = false;
    const bool done = split_into_chunks(file, draft) &&
                      pool_try(workers, file->chunk_count, obj_count_chunk, file, draft->error) &&
                      link_chunks(reader, &has_smoothing) && allocate(reader, has_smoothing) &&
                      parse_chunks(file, draft) && gather_colors(reader) &&
                      non_finite_remove(draft, &file->raw,
                                        (raw_companions){.lines = &file->lines, .points = &file->points});
    arena_release(&draft->scratch, contents.bytes);
    if (done && file->raw.colors) {
        decode_colors(draft->context, &file->raw);
    }
    return done;
}

// Each run of one material becomes a part.
static bool add_loose(const obj_reader *reader, mesh_topology topology, loose_vertices loose,
                      const material *materials) {
    for (size_t first = 0, end = 0; first < loose.count; first = end) {
        while (end < loose.count && loose.materials[end] == loose.materials[first]) {
            end++;
        }
        if (!draft_add_loose(reader->draft, &reader->file.raw, topology, loose.vertices + first,
                             (uint32_t)(end - first), &materials[loose.materials[first]])) {
            return false;
        }
    }
    return true;
}

static bool add_parts(obj_reader *reader) {
    obj_file *file = &reader->file;
    const material *materials = mtl_materials(&reader->library, &file->raw);
    if (!materials) {
        return false;
    }
    if (file->total.faces + file->total.line_ends + file->total.points == 0) {
        return (file->total.positions == 0 ||
                draft_warn(reader->draft, WARNING_NO_FACES,
                           "has no faces, so its vertices are drawn as points")) &&
               draft_add_cloud(reader->draft, &file->raw, materials);
    }
    return add_loose(reader, MESH_LINES, file->lines, materials) &&
           add_loose(reader, MESH_POINTS, file->points, materials) &&
           draft_add_faces(reader->draft, &file->raw, materials);
}

// A textured scan's vertex colours repeat its texture, and would darken it.
static bool let_textures_replace_colors(model_draft *draft) {
    for (size_t i = 0; i < draft->parts.count; i++) {
        model_part *part = &draft->parts.items[i];
        if (part->mesh->colors && part->mesh->uvs[0] && part->material->maps[MAP_COLOR].texture) {
            mesh *uncolored = arena_copy(draft->memory, part->mesh, 1, sizeof *uncolored, draft->error);
            if (!uncolored) {
                return false;
            }
            uncolored->colors = NULL;
            part->mesh = uncolored;
        }
    }
    return true;
}

bool obj_read(model_draft *draft) {
    obj_reader reader = {.draft = draft};
    const bool done = mtl_start(&reader.library, draft) && read_geometry(&reader) && add_parts(&reader) &&
                      let_textures_replace_colors(draft);
    for (size_t i = 0; i < reader.file.chunk_count; i++) {
        ARRAY_FREE(reader.file.chunks[i].notes);
    }
    mtl_free(&reader.library);
    arena_free(&reader.file.raw.memory);
    return done;
}
