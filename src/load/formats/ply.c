// Stanford PLY, from its header and records to parts of a model.
#include "load/formats/ply_header.h"
#include "load/formats/ply_records.h"
#include "load/formats/ply_scalars.h"
#include "load/formats/vertex_colors.h"

// An element that the file lacks has no records and no properties.
static const ply_element *element_of(const ply_file *file, ply_kind kind) {
    static const ply_element ABSENT = {.kind = PLY_OTHER};
    for (size_t i = 0; i < file->elements.count; i++) {
        if (file->elements.items[i].kind == kind && file->elements.items[i].count > 0) {
            return &file->elements.items[i];
        }
    }
    return &ABSENT;
}

static bool has_all(const ply_element *element, ply_role first, ply_role last) {
    while (first < last && element->has[first]) {
        first++;
    }
    return element->has[first];
}

static bool check_element(const ply_element *element, model_draft *draft) {
    static const struct {
        ply_role first, last;
        const char *names;
    } NEEDS[PLY_OTHER] = {
        [PLY_VERTICES] = {PLY_X, PLY_Z, "the properties x, y and z"},
        [PLY_FACES] = {PLY_CORNERS, PLY_CORNERS, "the list vertex_indices"},
        [PLY_STRIPS] = {PLY_CORNERS, PLY_CORNERS, "the list vertex_indices"},
        [PLY_EDGES] = {PLY_FROM, PLY_TO, "the properties vertex1 and vertex2"},
    };
    if (element->count == 0 || span_is(span_of(element->name.text), "camera")) {
        return true;
    }
    if (element->kind == PLY_OTHER) {
        return draft_warn(draft, WARNING_UNSUPPORTED, "element '%s' is not drawn", element->name.text);
    }
    return has_all(element, NEEDS[element->kind].first, NEEDS[element->kind].last)
               ? draft_check_count(draft, element->count)
               : FAIL(draft->error, "%s: element '%s' needs %s", draft->path, element->name.text,
                      NEEDS[element->kind].names);
}

static bool check_elements(const ply_file *file, model_draft *draft) {
    for (size_t i = 0; i < file->elements.count; i++) {
        if (!check_element(&file->elements.items[i], draft)) {
            return false;
        }
    }
    return element_of(file, PLY_FACES)->count == 0 || element_of(file, PLY_STRIPS)->count == 0 ||
           FAIL(draft->error, "%s: has both 'face' and 'tristrips' elements; only one can be read",
                draft->path);
}

// One material for each texture, and a last one with none.
static material *make_materials(ply_file *file, model_draft *draft) {
    const bool has_uvs = has_all(element_of(file, PLY_VERTICES), PLY_U, PLY_V) ||
                         element_of(file, PLY_FACES)->has[PLY_CORNER_UVS];
    const size_t textures = has_uvs && !draft->options.skip_materials ? file->textures.count : 0;
    material *materials = ARENA_NEW(draft->memory, material, textures + 1, draft->error);
    file->raw.material_count = (uint32_t)textures + 1;
    for (size_t i = 0; materials && i <= textures; i++) {
        materials[i] = material_default();
    }
    for (size_t i = 0; materials && i < textures; i++) {
        const char *name = span_copy(&draft->scratch, file->textures.items[i], draft->error);
        const wanted_map wanted = {&materials[i], MAP_COLOR, materials[i].maps[MAP_COLOR],
                                   .request.source = name ? draft_find_file(draft, draft->path, name) : NULL};
        if (!wanted.request.source || !draft_want_map(draft, wanted)) {
            return NULL;
        }
    }
    return materials && draft_load_maps(draft) ? materials : NULL;
}

// A textured scan's colours repeat its texture, so `use_colors` is off for it.
static bool allocate(ply_file *file, model_draft *draft, bool use_colors) {
    const ply_element *vertices = element_of(file, PLY_VERTICES);
    const ply_element *faces = element_of(file, PLY_FACES);
    const bool vertex_colors = use_colors && has_all(vertices, PLY_RED, PLY_BLUE);
    const bool face_colors = use_colors && !vertex_colors && has_all(faces, PLY_RED, PLY_BLUE);
    const bool corner_uvs = faces->has[PLY_CORNER_UVS] && file->faces > 0;
    raw_mesh *raw = &file->raw;
    raw->position_count = (uint32_t)vertices->count;
    raw->normal_count = has_all(vertices, PLY_NX, PLY_NZ) ? raw->position_count : 0;
    raw->face_count = (uint32_t)file->faces;
    raw->corner_count = (uint32_t)file->corners;
    raw->uv_count = corner_uvs                        ? raw->corner_count
                    : has_all(vertices, PLY_U, PLY_V) ? raw->position_count
                                                      : 0;

    array_maker maker = {&raw->memory, draft->error, false};
    raw->positions = MAKE_ARRAY(&maker, vec3, raw->position_count);
    raw->normals = MAKE_ARRAY(&maker, vec3, raw->normal_count);
    raw->colors = MAKE_ARRAY(&maker, vec4, vertex_colors ? raw->position_count : 0);
    raw->uvs[0] = MAKE_ARRAY(&maker, vec2, raw->uv_count);
    raw->corners = MAKE_ARRAY(&maker, uint32_t, file->corners);
    raw->corner_uvs = MAKE_ARRAY(&maker, uint32_t, corner_uvs ? file->corners : 0);
    raw->face_starts = MAKE_ARRAY(&maker, uint32_t, file->corners == 3 * file->faces ? 0 : file->faces + 1);
    raw->face_materials =
        MAKE_ARRAY(&maker, uint32_t, faces->has[PLY_TEXTURE] && raw->material_count > 1 ? file->faces : 0);
    file->face_colors = MAKE_ARRAY(&maker, vec4, face_colors ? file->faces : 0);
    file->lines.count = 2 * element_of(file, PLY_EDGES)->count;
    file->lines.vertices = MAKE_ARRAY(&maker, uint32_t, file->lines.count);
    return !maker.failed;
}

static bool read_body(ply_file *file, model_draft *draft, bool use_colors) {
    if (!ply_find_chunks(file, draft) || !draft_check_count(draft, file->corners - 2 * file->faces) ||
        !allocate(file, draft, use_colors)) {
        return false;
    }
    for (size_t i = 0; i < file->elements.count; i++) {
        const ply_element *element = &file->elements.items[i];
        if (element->kind != PLY_OTHER && !ply_read_element(file, element, draft)) {
            return false;
        }
        if (element->kind == PLY_VERTICES && dvec3_is_zero(file->origin) &&
            draft_choose_origin(draft, &file->raw)) {
            file->origin = draft->space.origin;
            if (!ply_read_element(file, element, draft)) {
                return false;
            }
        }
    }
    return file->short_faces == 0 ||
           draft_warn(draft, WARNING_MALFORMED_MODEL,
                      "faces of fewer than 3 corners are left out (%zu of them)", file->short_faces);
}

static float widened(float share, bool holds_a_byte) {
    return holds_a_byte ? floorf(share * UINT16_MAX + 0.5F) / UINT8_MAX : share;
}

// Programs put 8-bit colours in wider integers, which shows only in that none passes 255.
static void widen_byte_colors(const ply_element *element, vec4 *colors, size_t count) {
    const float most = (float)UINT8_MAX / UINT16_MAX;
    bool color = element->full[PLY_RED] == UINT16_MAX;
    bool alpha = element->full[PLY_ALPHA] == UINT16_MAX;
    for (size_t i = 0; (color || alpha) && i < count; i++) {
        color &= vec3_largest((vec3){colors[i].x, colors[i].y, colors[i].z}) <= most;
        alpha &= colors[i].w <= most;
    }
    for (size_t i = 0; (color || alpha) && i < count; i++) {
        const vec4 given = colors[i];
        colors[i] = (vec4){widened(given.x, color), widened(given.y, color), widened(given.z, color),
                           widened(given.w, alpha)};
    }
}

static void finish_colors(ply_file *file, const model_draft *draft, material *materials) {
    vec4 *colors = file->face_colors ? file->face_colors : file->raw.colors;
    const size_t count = file->face_colors ? file->raw.face_count : colors ? file->raw.position_count : 0;
    widen_byte_colors(element_of(file, file->face_colors ? PLY_FACES : PLY_VERTICES), colors, count);
    vertex_colors_decode(draft->context, colors, count);
    const bool blends = vertex_colors_settle_alpha(colors, count);
    for (uint32_t i = 0; i < file->raw.material_count; i++) {
        materials[i].color =
            colors || materials[i].maps[MAP_COLOR].texture ? vec3_splat(1) : materials[i].color;
        materials[i].alpha = blends ? ALPHA_BLEND : ALPHA_OPAQUE;
    }
}

static bool add_parts(ply_file *file, model_draft *draft, const material *materials) {
    raw_mesh *raw = &file->raw;
    const uint32_t line_ends = (uint32_t)file->lines.count;
    if (raw->face_count == 0 && line_ends == 0) {
        return draft_add_cloud(draft, raw, materials);
    }
    return draft_add_loose(draft, raw, MESH_LINES, file->lines.vertices, line_ends, materials) &&
           (!file->face_colors || vertex_colors_from_faces(raw, file->face_colors, draft->error)) &&
           draft_add_faces(draft, raw, materials);
}

static material *read_contents(ply_file *file, model_draft *draft) {
    material *materials =
        ply_read_header(file, draft) && check_elements(file, draft) ? make_materials(file, draft) : NULL;
    return materials && read_body(file, draft, !materials[0].maps[MAP_COLOR].texture) ? materials : NULL;
}

// A misspelt declaration shifts all that follows it, so it is the likely cause of any error.
static bool name_unread_line(const ply_file *file, model_draft *draft, bool failed) {
    if (!file->unread_line.at) {
        return true;
    }
    const size_t number = text_file_line(&file->text, file->unread_line.at);
    const excerpt line = span_excerpt(file->unread_line);
    if (!failed) {
        return draft_warn(draft, WARNING_MALFORMED_MODEL, "line %zu of the header, '%s', is not understood",
                          number, line.text);
    }
    const tsr_error cause = *draft->error;
    return FAIL(draft->error, "%s (line %zu of the header, '%s', is not understood)", cause.message, number,
                line.text);
}

static bool read_model(ply_file *file, model_draft *draft) {
    file_contents contents;
    if (!draft_read_file(draft, draft->path, &contents) ||
        !text_file_open(&file->text, draft->path, contents, draft->error)) {
        return false;
    }
    material *materials = read_contents(file, draft);
    if (!name_unread_line(file, draft, !materials) || !materials) {
        return false;
    }
    if (draft->options.property[0] && !ply_read_scalars(file, draft)) {
        return false;
    }
    arena_release(&draft->scratch, contents.bytes);
    if (!non_finite_remove(draft, &file->raw,
                           (raw_companions){&file->lines, .face_colors = file->face_colors})) {
        return false;
    }
    finish_colors(file, draft, materials);
    return add_parts(file, draft, materials);
}

bool ply_read(model_draft *draft) {
    ply_file file = {0};
    const bool done = read_model(&file, draft);
    for (size_t i = 0; i < file.elements.count; i++) {
        ARRAY_FREE(file.elements.items[i].properties);
    }
    ARRAY_FREE(file.elements);
    ARRAY_FREE(file.textures);
    arena_free(&file.raw.memory);
    return done;
}
