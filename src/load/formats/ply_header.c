#include "load/formats/ply_header.h"

static bool read_type(const ply_file *file, span *line, ply_type *type, tsr_error *error) {
    static const char *const NAMES[][2] = {{"char", "int8"},     {"uchar", "uint8"},   {"short", "int16"},
                                           {"ushort", "uint16"}, {"int", "int32"},     {"uint", "uint32"},
                                           {"float", "float32"}, {"double", "float64"}};
    const span start = *line;
    const span word = scan_word(line);
    for (*type = 0; *type < PLY_NO_TYPE; ++*type) {
        if (span_is_among(word, NAMES[*type], 2)) {
            return true;
        }
    }
    return FAIL_EXPECTING(&file->text, start, "a type such as float or uchar", error);
}

static ply_role role_of(ply_kind kind, span name, bool is_list) {
    enum {
        VERTEX = 1 << PLY_VERTICES,
        FACE = 1 << PLY_FACES,
        STRIP = 1 << PLY_STRIPS,
        EDGE = 1 << PLY_EDGES
    };
    static const struct {
        int kinds;
        const char *names[4];
    } ROLES[PLY_UNUSED] = {
        [PLY_X] = {VERTEX, {"x"}},
        [PLY_Y] = {VERTEX, {"y"}},
        [PLY_Z] = {VERTEX, {"z"}},
        [PLY_NX] = {VERTEX, {"nx", "normal_x"}},
        [PLY_NY] = {VERTEX, {"ny", "normal_y"}},
        [PLY_NZ] = {VERTEX, {"nz", "normal_z"}},
        [PLY_U] = {VERTEX, {"u", "s", "texture_u", "texture_s"}},
        [PLY_V] = {VERTEX, {"v", "t", "texture_v", "texture_t"}},
        [PLY_RED] = {VERTEX | FACE, {"red", "r", "diffuse_red"}},
        [PLY_GREEN] = {VERTEX | FACE, {"green", "g", "diffuse_green"}},
        [PLY_BLUE] = {VERTEX | FACE, {"blue", "b", "diffuse_blue"}},
        [PLY_ALPHA] = {VERTEX | FACE, {"alpha", "diffuse_alpha"}},
        [PLY_FROM] = {EDGE, {"vertex1"}},
        [PLY_TO] = {EDGE, {"vertex2"}},
        [PLY_TEXTURE] = {FACE, {"texnumber"}},
        [PLY_CORNERS] = {FACE | STRIP, {"vertex_indices", "vertex_index"}},
        [PLY_CORNER_UVS] = {FACE, {"texcoord"}},
    };
    for (ply_role role = 0; role < PLY_UNUSED; role++) {
        if ((ROLES[role].kinds >> kind & 1) && is_list == (role >= PLY_CORNERS) &&
            span_is_among(name, ROLES[role].names, COUNT_OF(ROLES[role].names))) {
            return role;
        }
    }
    return PLY_UNUSED;
}

static bool read_property(ply_file *file, span line, model_draft *draft) {
    if (file->elements.count == 0) {
        return FAIL_AT(&file->text, line.at, draft->error, "a property comes before any element");
    }
    ply_element *element = &file->elements.items[file->elements.count - 1];
    ply_property property = {.length_type = PLY_NO_TYPE};
    span after = line;
    const bool is_list = span_is(scan_word(&after), "list");
    line = is_list ? after : line;
    if ((is_list && !read_type(file, &line, &property.length_type, draft->error)) ||
        !read_type(file, &line, &property.type, draft->error)) {
        return false;
    }
    const span name = scan_word(&line);
    property.name = name;
    property.role = role_of(element->kind, name, is_list);
    if (property.role != PLY_UNUSED && element->has[property.role]) {
        return FAIL_AT(&file->text, name.at, draft->error, "property '%s' is a duplicate of an earlier one",
                       span_excerpt(name).text);
    }
    element->has[property.role] = true;
    element->full[property.role] = property.type >= PLY_FLOAT   ? 1
                                   : property.type >= PLY_INT16 ? UINT16_MAX
                                                                : UINT8_MAX;
    if (span_is(name, "f_dc_0") &&
        !draft_warn(draft, WARNING_UNSUPPORTED, "Gaussian splats are drawn as plain points")) {
        return false;
    }
    return ARRAY_PUSH(element->properties, property, draft->error);
}

static bool read_element(ply_file *file, span line, tsr_error *error) {
    static const char *const KINDS[PLY_OTHER] = {"vertex", "face", "tristrips", "edge"};
    const span name = scan_word(&line);
    ply_element element = {.name = span_excerpt(name)};
    while (element.kind < PLY_OTHER && !span_is(name, KINDS[element.kind])) {
        element.kind++;
    }
    for (size_t i = 0; element.kind != PLY_OTHER && i < file->elements.count; i++) {
        if (file->elements.items[i].kind == element.kind) {
            return FAIL_AT(&file->text, name.at, error, "element '%s' is a duplicate", element.name.text);
        }
    }
    span digits = scan_word(&line);
    const span count_word = digits;
    int64_t count;
    if (!scan_digits(&digits, &count) || digits.at != digits.end || count < 0) {
        return FAIL_EXPECTING(&file->text, count_word, "a count", error);
    }
    if ((uint64_t)count > span_length(file->text.whole)) {
        return FAIL_AT(&file->text, name.at, error,
                       "%s '%s' records cannot fit in a file of %zu bytes; it may be truncated",
                       span_excerpt(count_word).text, element.name.text, span_length(file->text.whole));
    }
    element.count = (size_t)count;
    return ARRAY_PUSH(file->elements, element, error);
}

static bool read_format(ply_file *file, span line, tsr_error *error) {
    static const char *const NAMES[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const span start = line;
    const span name = scan_word(&line);
    for (file->encoding = 0; file->encoding < COUNT_OF(NAMES); file->encoding++) {
        if (span_is(name, NAMES[file->encoding])) {
            return true;
        }
    }
    return FAIL_EXPECTING(&file->text, start, "ascii, binary_little_endian or binary_big_endian", error);
}

// Some exporters leave out the word "comment", so a line that means nothing is no error in itself.
static bool read_declaration(ply_file *file, span keyword, span line, model_draft *draft) {
    if (span_is(keyword, "format")) {
        return read_format(file, line, draft->error);
    }
    if (span_is(keyword, "element")) {
        return read_element(file, line, draft->error);
    }
    if (span_is(keyword, "property")) {
        return read_property(file, line, draft);
    }
    if (span_is(keyword, "comment") && span_is(scan_word(&line), "TextureFile")) {
        return ARRAY_PUSH(file->textures, span_trim(line), draft->error);
    }
    static const char *const REMARKS[] = {"comment", "obj_info"};
    if (span_is_among(keyword, REMARKS, COUNT_OF(REMARKS)) || *keyword.at == '#' || file->unread_line.at) {
        return true;
    }
    file->unread_line = span_trim((span){keyword.at, line.end});
    return true;
}

bool ply_read_header(ply_file *file, model_draft *draft) {
    span rest = file->text.whole;
    span line;
    if (!scan_line(&file->text, &rest, &line) || !span_is(scan_word(&line), "ply")) {
        return FAIL(draft->error, "%s: is not a PLY file: it does not begin with 'ply'", draft->path);
    }
    while (scan_line(&file->text, &rest, &line)) {
        const span keyword = scan_word(&line);
        if (span_is(keyword, "end_header")) {
            file->body = rest.at;
            return true;
        }
        if (!read_declaration(file, keyword, line, draft)) {
            return false;
        }
    }
    return FAIL_AT(&file->text, rest.end, draft->error,
                   "the file ends before 'end_header'; it may be truncated");
}
