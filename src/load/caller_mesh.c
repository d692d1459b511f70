#include "load/caller_mesh.h"

#include "base/reserved.h"
#include "load/formats/draft.h"

#include <string.h>

const tsr_mesh *caller_mesh_find(const lookup *by_name, const char *name) {
    return lookup_find(by_name, hash_text(0, name));
}

bool caller_meshes_index(const tsr_load_options *options, lookup *by_name, tsr_error *error) {
    for (size_t i = 0; i < options->mesh_count; i++) {
        const tsr_mesh *given = options->meshes ? &options->meshes[i] : NULL;
        if (!given || !given->name) {
            return FAIL_AS(TSR_ERROR_ARGUMENT, error, "mesh %zu has no name", i);
        }
        if (caller_mesh_find(by_name, given->name)) {
            return FAIL_AS(TSR_ERROR_ARGUMENT, error, "two meshes are named '%s'", given->name);
        }
        if (!RESERVED_CHECK(tsr_mesh, given, error) ||
            !lookup_put(by_name, hash_text(0, given->name), given, error)) {
            return false;
        }
    }
    return true;
}

// `width` floats for each vertex.
static bool check_finite(const tsr_mesh *given, const char *noun, const float *values, size_t width,
                         tsr_error *error) {
    for (size_t i = 0; values && i < given->vertex_count * width; i++) {
        if (!isfinite(values[i])) {
            return FAIL(error, "%s: the %s of vertex %zu is not finite", given->name, noun, i / width);
        }
    }
    return true;
}

static bool check_arrays(const tsr_mesh *given, tsr_error *error) {
    if (!given->positions || given->triangle_count == 0) {
        return FAIL(error, "%s: has no positions or no triangles", given->name);
    }
    for (size_t corner = 0; corner < 3 * given->triangle_count; corner++) {
        const size_t vertex = given->indices ? given->indices[corner] : corner;
        if (vertex >= given->vertex_count) {
            return FAIL(error, "%s: triangle %zu names vertex %zu, but there are only %zu", given->name,
                        corner / 3, vertex, given->vertex_count);
        }
    }
    return check_finite(given, "position", given->positions, 3, error) &&
           check_finite(given, "normal", given->normals, 3, error) &&
           check_finite(given, "UV", given->uvs, 2, error) &&
           check_finite(given, "value", given->values, 1, error) &&
           check_finite(given, "colour", given->colors, 4, error);
}

// NULL for NULL.
static void *copy_of(array_maker *maker, const void *items, size_t count, size_t size) {
    void *copy = items ? array_maker_make(maker, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static bool copy_arrays(const tsr_mesh *given, raw_mesh *raw, tsr_error *error) {
    const uint32_t vertices = (uint32_t)given->vertex_count;
    *raw = (raw_mesh){.position_count = vertices,
                      .normal_count = given->normals ? vertices : 0,
                      .uv_count = given->uvs ? vertices : 0,
                      .corner_count = 3 * (uint32_t)given->triangle_count,
                      .face_count = (uint32_t)given->triangle_count,
                      .material_count = 1};
    array_maker maker = {&raw->memory, error, false};
    raw->positions = copy_of(&maker, given->positions, vertices, sizeof(vec3));
    raw->normals = copy_of(&maker, given->normals, vertices, sizeof(vec3));
    raw->uvs[0] = copy_of(&maker, given->uvs, vertices, sizeof(vec2));
    raw->colors = copy_of(&maker, given->colors, vertices, sizeof(vec4));
    raw->corners = MAKE_ARRAY(&maker, uint32_t, raw->corner_count);
    for (uint32_t corner = 0; raw->corners && corner < raw->corner_count; corner++) {
        raw->corners[corner] = given->indices ? given->indices[corner] : corner;
    }
    return !maker.failed;
}

// They take the place of UVs and colours.
static bool take_values(const model_draft *draft, const tsr_mesh *given, raw_mesh *raw) {
    if (!given->values || strcmp(draft->options.property, "values") != 0) {
        return FAIL(draft->error,
                    "%s: has no property '%s' for 'scalars'; a mesh from memory can have only 'values'",
                    given->name, draft->options.property);
    }
    raw->colors = NULL;
    raw->uv_count = raw->position_count;
    raw->uvs[0] = ARENA_NEW(&raw->memory, vec2, raw->uv_count, draft->error);
    for (uint32_t i = 0; raw->uvs[0] && i < raw->uv_count; i++) {
        raw->uvs[0][i].x = given->values[i];
    }
    return raw->uvs[0] != NULL;
}

static bool add_triangles(model_draft *draft, const tsr_mesh *given) {
    if (!draft_check_count(draft, given->vertex_count) || !draft_check_count(draft, given->triangle_count) ||
        !check_arrays(given, draft->error)) {
        return false;
    }
    const material *plain = draft_plain_material(draft, given->colors != NULL);
    raw_mesh raw = {0};
    const bool done = plain && copy_arrays(given, &raw, draft->error) &&
                      (!draft->options.property[0] || take_values(draft, given, &raw)) &&
                      draft_add_faces(draft, &raw, plain);
    arena_free(&raw.memory);
    return done;
}

const model *caller_mesh_load(tsr_context *context, arena *memory, const tsr_mesh *given,
                              model_options options, tsr_error *error) {
    model_draft draft = {
        .context = context, .path = given->name, .options = options, .error = error, .memory = memory};
    model result = {.part_count = 1};
    if (add_triangles(&draft, given)) {
        result.parts = arena_copy(memory, draft.parts.items, 1, sizeof(model_part), error);
    }
    draft_free(&draft);
    return result.parts ? arena_copy(memory, &result, 1, sizeof result, error) : NULL;
}
