#include "load/caller_mesh.h"

#include "base/reserved.h"
#include "load/formats/draft.h"
#include "load/formats/vertex_colors.h"

#include <string.h>

static const char *const PRIMITIVE_NAMES[] = {"triangle", "polygon", "line", "point"};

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

static size_t primitive_count(const tsr_mesh *given) {
    return given->primitive == TSR_TRIANGLES ? given->triangle_count
           : given->primitive == TSR_POINTS  ? given->vertex_count
                                             : given->primitive_count;
}

// Where a primitive begins among the indices.
static size_t first_corner(const tsr_mesh *given, size_t primitive) {
    switch (given->primitive) {
    case TSR_TRIANGLES:
        return 3 * primitive;
    case TSR_POLYGONS:
        return given->polygon_starts[primitive];
    case TSR_LINES:
        return 2 * primitive;
    default:
        return 0;
    }
}

static size_t corner_count(const tsr_mesh *given) {
    return first_corner(given, primitive_count(given));
}

static bool check_polygons(model_draft *draft, const tsr_mesh *given) {
    const uint32_t *starts = given->polygon_starts;
    if (!starts || starts[0] != 0) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, draft->error, "%s: polygons need 'polygon_starts', from 0",
                       given->name);
    }
    for (size_t i = 0; i < given->primitive_count; i++) {
        if (starts[i + 1] < (uint64_t)starts[i] + 3) {
            return FAIL(draft->error, "%s: polygon %zu has fewer than 3 corners", given->name, i);
        }
    }
    return draft_check_count(draft, corner_count(given) - 2 * given->primitive_count);
}

// After this, the arrays' sizes are known.
static bool check_counts(model_draft *draft, const tsr_mesh *given) {
    if ((unsigned)given->primitive > TSR_POINTS || (given->positions && given->double_positions)) {
        return FAIL_AS(TSR_ERROR_ARGUMENT, draft->error,
                       "%s: has an unknown 'primitive', or positions of both types", given->name);
    }
    if (!(given->positions || given->double_positions) || primitive_count(given) == 0) {
        return FAIL(draft->error, "%s: has no positions or no %ss", given->name,
                    PRIMITIVE_NAMES[given->primitive]);
    }
    return draft_check_count(draft, given->vertex_count) &&
           draft_check_count(draft, primitive_count(given)) &&
           (given->primitive != TSR_POLYGONS || check_polygons(draft, given));
}

static uint64_t hash_mesh(const tsr_mesh *given, model_options options) {
    const size_t vertices = given->vertex_count;
    const uint64_t layout[] = {vertices, given->primitive, primitive_count(given), given->srgb_colors};
    const struct {
        const void *items;
        size_t size;
    } arrays[] = {
        {layout, sizeof layout},
        {&options, sizeof options},
        {given->positions, vertices * sizeof(vec3)},
        {given->double_positions, vertices * sizeof(dvec3)},
        {given->normals, vertices * sizeof(vec3)},
        {given->uvs, vertices * sizeof(vec2)},
        {given->colors, vertices * sizeof(vec4)},
        {given->values, vertices * sizeof(float)},
        {given->indices, corner_count(given) * sizeof(uint32_t)},
        {given->primitive == TSR_POLYGONS ? given->polygon_starts : NULL,
         (given->primitive_count + 1) * sizeof(uint32_t)},
    };
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        hash = arrays[i].items ? hash_bytes(hash_pair(hash, i), arrays[i].items, arrays[i].size) : hash;
    }
    return hash;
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

static bool refuse_corner(const tsr_mesh *given, size_t corner, size_t vertex, tsr_error *error) {
    size_t primitive = 0;
    while (first_corner(given, primitive + 1) <= corner) {
        primitive++;
    }
    return FAIL(error, "%s: %s %zu names vertex %zu, but there are only %zu", given->name,
                PRIMITIVE_NAMES[given->primitive], primitive, vertex, given->vertex_count);
}

static bool check_arrays(const tsr_mesh *given, const raw_mesh *raw, tsr_error *error) {
    for (size_t corner = 0; corner < raw->corner_count; corner++) {
        if (raw->corners[corner] >= raw->position_count) {
            return refuse_corner(given, corner, raw->corners[corner], error);
        }
    }
    return check_finite(given, "position", (const float *)raw->positions, 3, error) &&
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

static void round_positions(const double *given, dvec3 origin, const raw_mesh *raw) {
    for (size_t i = 0; i < raw->position_count; i++) {
        const dvec3 position = {given[3 * i], given[3 * i + 1], given[3 * i + 2]};
        raw->positions[i] = dvec3_rounded(dvec3_subtract(position, origin));
    }
}

static bool copy_vertices(model_draft *draft, const tsr_mesh *given, raw_mesh *raw) {
    const uint32_t vertices = (uint32_t)given->vertex_count;
    raw->position_count = vertices;
    raw->normal_count = given->normals ? vertices : 0;
    raw->uv_count = given->uvs ? vertices : 0;
    array_maker maker = {&raw->memory, draft->error, false};
    raw->positions = given->positions ? copy_of(&maker, given->positions, vertices, sizeof(vec3))
                                      : MAKE_ARRAY(&maker, vec3, vertices);
    raw->normals = copy_of(&maker, given->normals, vertices, sizeof(vec3));
    raw->uvs[0] = copy_of(&maker, given->uvs, vertices, sizeof(vec2));
    raw->colors = copy_of(&maker, given->colors, vertices, sizeof(vec4));
    if (given->double_positions && raw->positions) {
        round_positions(given->double_positions, (dvec3){0}, raw);
        if (draft_choose_origin(draft, raw)) {
            round_positions(given->double_positions, draft->space.origin, raw);
        }
    }
    return !maker.failed;
}

static bool copy_corners(const tsr_mesh *given, raw_mesh *raw, tsr_error *error) {
    array_maker maker = {&raw->memory, error, false};
    raw->corner_count = (uint32_t)corner_count(given);
    raw->corners = given->indices ? copy_of(&maker, given->indices, raw->corner_count, sizeof(uint32_t))
                                  : MAKE_ARRAY(&maker, uint32_t, raw->corner_count);
    for (uint32_t corner = 0; !given->indices && raw->corners && corner < raw->corner_count; corner++) {
        raw->corners[corner] = corner;
    }
    raw->face_count = given->primitive <= TSR_POLYGONS ? (uint32_t)primitive_count(given) : 0;
    if (given->primitive == TSR_POLYGONS) {
        raw->face_starts =
            copy_of(&maker, given->polygon_starts, raw->face_count + (size_t)1, sizeof(uint32_t));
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

static bool add_primitives(model_draft *draft, const tsr_mesh *given, raw_mesh *raw) {
    const material *plain = draft_plain_material(draft, given->colors != NULL);
    if (!plain || !copy_vertices(draft, given, raw) || !copy_corners(given, raw, draft->error) ||
        !check_arrays(given, raw, draft->error) ||
        (draft->options.property[0] && !take_values(draft, given, raw))) {
        return false;
    }
    if (given->srgb_colors && raw->colors) {
        vertex_colors_decode(draft->context, raw->colors, raw->position_count);
    }
    switch (given->primitive) {
    case TSR_POINTS:
        return draft_add_cloud(draft, raw, plain);
    case TSR_LINES:
        return draft_add_loose(draft, raw, MESH_LINES, raw->corners, raw->corner_count, plain);
    default:
        return draft_add_faces(draft, raw, plain);
    }
}

static model *make_model(model_draft *draft, const tsr_mesh *given) {
    raw_mesh raw = {.material_count = 1};
    model result = {.part_count = 1};
    if (add_primitives(draft, given, &raw) &&
        (draft->parts.count > 0 || FAIL(draft->error, "%s: has nothing to draw", given->name))) {
        result.parts = arena_copy(draft->memory, draft->parts.items, 1, sizeof(model_part), draft->error);
        result.space = draft->space;
        result.faces = draft->faces;
    }
    arena_free(&raw.memory);
    draft_free(draft);
    return result.parts ? arena_copy(draft->memory, &result, 1, sizeof result, draft->error) : NULL;
}

const model *caller_mesh_load(tsr_context *context, arena *holder, const tsr_mesh *given,
                              model_options options, tsr_error *error) {
    model_draft draft = {.context = context, .path = given->name, .options = options, .error = error};
    if (!check_counts(&draft, given)) {
        return NULL;
    }
    const cache_key key = {"caller's mesh", hash_mesh(given, options)};
    cache_entry *entry = cache_open(&context->cache, holder, key, error);
    if (entry && !entry->value) {
        draft.memory = &entry->memory;
        entry->value = make_model(&draft, given);
    }
    return entry ? entry->value : NULL;
}
