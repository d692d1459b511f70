// Geomview's Object File Format, as text: counts, then a line for each vertex and one for each face.
#include "load/formats/non_finite.h"
#include "load/formats/scan.h"
#include "load/formats/vertex_colors.h"

typedef struct off_file {
    model_draft *draft;
    text_file text;
    span rest;
    bool has_uvs, has_colors, has_normals, has_weights;
    uint32_t face_lines;
    ARRAY(uint32_t) corners, line_ends, points;
    vec4 *face_colors; // an alpha below 0 marks a face without
    bool any_face_color;
    raw_mesh raw;
} off_file;

static bool next_line(off_file *file, span *line, const char *wanted) {
    while (scan_line(&file->text, &file->rest, line)) {
        if (*line->at != '#') {
            return true;
        }
    }
    return FAIL_EXPECTING(&file->text, ((span){file->rest.end, file->rest.end}), wanted, file->draft->error);
}

static bool take_count(const off_file *file, span *line, const char *wanted, int64_t limit, uint32_t *count) {
    const span start = *line;
    span digits = scan_word(line);
    int64_t value = 0;
    if (span_length(digits) == 0 || !scan_digits(&digits, &value) || digits.at != digits.end) {
        return FAIL_EXPECTING(&file->text, start, wanted, file->draft->error);
    }
    *count = (uint32_t)value;
    return (value >= 0 && value < limit) ||
           FAIL_AT(&file->text, start.at, file->draft->error,
                   "%lld is out of range for %s in this file; it may be truncated", (long long)value, wanted);
}

static bool take_prefix(span *line, const char *prefix) {
    const bool found = strncmp(line->at, prefix, strlen(prefix)) == 0;
    line->at += found ? strlen(prefix) : 0;
    return found;
}

// [ST][C][N][4][n]OFF, which may be left out. ModelNet's files have the counts right after it.
static bool read_header(off_file *file) {
    span line;
    if (!next_line(file, &line, "'OFF'")) {
        return false;
    }
    span keyword = line;
    file->has_uvs = take_prefix(&keyword, "ST");
    file->has_colors = take_prefix(&keyword, "C");
    file->has_normals = take_prefix(&keyword, "N");
    file->has_colors |= take_prefix(&keyword, "C");
    const bool has_weights = take_prefix(&keyword, "4");
    const bool has_dimension = take_prefix(&keyword, "n");
    if (take_prefix(&keyword, "OFF")) {
        file->has_weights = has_weights;
        line = keyword;
    }
    if (span_is(scan_word(&keyword), "BINARY")) {
        return FAIL(file->draft->error, "%s: is binary OFF, which Tessera cannot read; save it as text",
                    file->draft->path);
    }
    const int64_t room = (int64_t)span_length(file->text.whole) / 2;
    uint32_t dimension = 3;
    if (has_dimension && !((scan_more(&line) || next_line(file, &line, "a dimension")) &&
                           take_count(file, &line, "a dimension", INT32_MAX, &dimension))) {
        return false;
    }
    if (dimension != 3) {
        return FAIL_AT(&file->text, line.at, file->draft->error, "has %u dimensions; only 3 can be drawn",
                       dimension);
    }
    return (scan_more(&line) || next_line(file, &line, "a count of vertices")) &&
           take_count(file, &line, "a count of vertices", room, &file->raw.position_count) &&
           take_count(file, &line, "a count of faces", room, &file->face_lines) &&
           draft_check_count(file->draft, file->raw.position_count) &&
           draft_check_count(file->draft, file->face_lines);
}

static bool allocate(off_file *file) {
    raw_mesh *raw = &file->raw;
    raw->normal_count = file->has_normals ? raw->position_count : 0;
    raw->uv_count = file->has_uvs ? raw->position_count : 0;
    raw->material_count = 1;
    array_maker maker = {&raw->memory, file->draft->error, false};
    raw->positions = MAKE_ARRAY(&maker, vec3, raw->position_count);
    raw->normals = MAKE_ARRAY(&maker, vec3, raw->normal_count);
    raw->uvs[0] = MAKE_ARRAY(&maker, vec2, raw->uv_count);
    raw->colors = MAKE_ARRAY(&maker, vec4, file->has_colors ? raw->position_count : 0);
    raw->face_starts = MAKE_ARRAY(&maker, uint32_t, file->face_lines + (size_t)1);
    file->face_colors = MAKE_ARRAY(&maker, vec4, file->face_lines);
    return !maker.failed;
}

static bool take_rest(const off_file *file, span *line, float *values, int room, int *count) {
    for (*count = 0; *count < room && scan_more(line); ++*count) {
        if (!scan_vertex_floats(&file->text, line, &values[*count], 1, file->draft->error)) {
            return false;
        }
    }
    return true;
}

// Three numbers, or four with alpha. One is an index into a colour map, which no file comes with.
static bool read_color(const off_file *file, const float *values, int count, vec4 *color) {
    *color = count >= 3 ? (vec4){values[0], values[1], values[2], count > 3 ? values[3] : NAN}
                        : (vec4){0, 0, 0, -1};
    return count == 0 || count >= 3 ||
           draft_warn(file->draft, WARNING_UNSUPPORTED, "drawn without the colours that it gives by index");
}

// x y z [w] [normal] [colour] [s t]
static bool read_vertex(off_file *file, uint32_t vertex) {
    const raw_mesh *raw = &file->raw;
    float values[4 + 3 + 4 + 2];
    const int before_color = 3 + file->has_weights + 3 * file->has_normals;
    const int needed = before_color + 2 * file->has_uvs;
    int colors = 0;
    span line;
    if (!next_line(file, &line, "a vertex") ||
        !scan_vertex_floats(&file->text, &line, values, needed, file->draft->error) ||
        !take_rest(file, &line, values + needed, 4 * file->has_colors, &colors)) {
        return false;
    }
    raw->positions[vertex] =
        vec3_scale((vec3){values[0], values[1], values[2]}, file->has_weights ? 1 / values[3] : 1);
    if (raw->normals) {
        memcpy(&raw->normals[vertex], values + before_color - 3, sizeof(vec3));
    }
    if (raw->uvs[0]) {
        raw->uvs[0][vertex] = (vec2){values[before_color + colors], 1 - values[before_color + colors + 1]};
    }
    return (!raw->colors || read_color(file, values + before_color, colors, &raw->colors[vertex])) &&
           (!scan_more(&line) ||
            draft_warn(file->draft, WARNING_MALFORMED_MODEL,
                       "vertices have more numbers than the header declares; the rest are left out"));
}

// A face of one or two corners is a point or a line.
static bool read_face(off_file *file) {
    raw_mesh *raw = &file->raw;
    tsr_error *error = file->draft->error;
    span line;
    uint32_t count = 0;
    bool done =
        next_line(file, &line, "a face") && take_count(file, &line, "a count of corners", INT32_MAX, &count);
    __typeof__(file->corners) *list = count == 1   ? &file->points
                                      : count == 2 ? &file->line_ends
                                                   : &file->corners;
    for (uint32_t i = 0, vertex; done && i < count; i++) {
        done = take_count(file, &line, "a vertex index", raw->position_count, &vertex) &&
               ARRAY_PUSH(*list, vertex, error);
    }
    if (!done || count < 3) {
        return done;
    }
    float values[4];
    int colors = 0;
    raw->face_starts[++raw->face_count] = (uint32_t)file->corners.count;
    done = draft_check_count(file->draft, file->corners.count - 2 * (size_t)raw->face_count) &&
           take_rest(file, &line, values, COUNT_OF(values), &colors) &&
           read_color(file, values, colors, &file->face_colors[raw->face_count - 1]);
    file->any_face_color |= colors >= 3;
    return done;
}

static bool read_body(off_file *file) {
    raw_mesh *raw = &file->raw;
    bool done = allocate(file);
    for (uint32_t i = 0; done && i < raw->position_count; i++) {
        done = read_vertex(file, i);
    }
    for (uint32_t i = 0; done && i < file->face_lines; i++) {
        done = read_face(file);
    }
    raw->corner_count = (uint32_t)file->corners.count;
    raw->corners = done ? arena_copy(&raw->memory, file->corners.items, file->corners.count, sizeof(uint32_t),
                                     file->draft->error)
                        : NULL;
    return raw->corners != NULL;
}

// Fills in the colours and alphas that were left out, on the scale of those that were given.
static void complete_colors(vec4 *colors, size_t count) {
    float full = 1;
    float full_alpha = 1;
    for (size_t i = 0; i < count; i++) {
        full = vec3_largest((vec3){colors[i].x, colors[i].y, colors[i].z}) > 2 ? 255 : full;
        full_alpha = colors[i].w > 2 ? 255 : full_alpha;
    }
    for (size_t i = 0; i < count; i++) {
        colors[i] = colors[i].w < 0 ? (vec4){0.8F * full, 0.8F * full, 0.8F * full, full_alpha} : colors[i];
        colors[i].w = isnan(colors[i].w) ? full_alpha : colors[i].w;
    }
}

// A face's colour outranks its vertices'.
static bool add_parts(off_file *file) {
    model_draft *draft = file->draft;
    raw_mesh *raw = &file->raw;
    vec4 *face_colors = file->any_face_color ? file->face_colors : NULL;
    raw->colors = face_colors ? NULL : raw->colors;
    vec4 *colors = face_colors ? face_colors : raw->colors;
    complete_colors(colors, face_colors ? raw->face_count : colors ? raw->position_count : 0);
    loose_vertices lines = {file->line_ends.items, .count = file->line_ends.count};
    loose_vertices points = {file->points.items, .count = file->points.count};
    material *plain = draft_matte_material(draft, colors != NULL);
    if (!plain || !non_finite_remove(draft, raw, (raw_companions){&lines, &points, face_colors})) {
        return false;
    }
    const size_t count = face_colors ? raw->face_count : colors ? raw->position_count : 0;
    vertex_colors_decode(draft->context, colors, count);
    plain->alpha = vertex_colors_settle_alpha(colors, count) ? ALPHA_BLEND : ALPHA_OPAQUE;
    if (file->face_lines == 0) {
        return draft_add_cloud(draft, raw, plain);
    }
    return draft_add_loose(draft, raw, MESH_POINTS, points.vertices, (uint32_t)points.count, plain) &&
           draft_add_loose(draft, raw, MESH_LINES, lines.vertices, (uint32_t)lines.count, plain) &&
           (!face_colors || vertex_colors_from_faces(raw, face_colors, draft->error)) &&
           draft_add_faces(draft, raw, plain);
}

bool off_read(model_draft *draft) {
    off_file file = {.draft = draft};
    file_contents contents;
    bool done = draft_read_file(draft, draft->path, &contents) &&
                text_file_open(&file.text, draft->path, contents, draft->error);
    file.rest = file.text.whole;
    done = done && read_header(&file) && read_body(&file) && add_parts(&file);
    ARRAY_FREE(file.corners);
    ARRAY_FREE(file.line_ends);
    ARRAY_FREE(file.points);
    arena_free(&file.raw.memory);
    return done;
}
