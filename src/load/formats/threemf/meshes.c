#include "load/formats/threemf/meshes.h"

#include "load/formats/non_finite.h"

typedef struct mesh_maker {
    threemf_document *document;
    threemf_resource *resource;
    const threemf_resource *group; // the last that was looked up
    ARRAY(threemf_surface *) surfaces;
    bool has_colors, has_uvs;
    raw_mesh raw;
} mesh_maker;

static bool is_white(vec4 color) {
    return color.x == 1 && color.y == 1 && color.z == 1;
}

// The first corner decides the surface.
static bool find_properties(mesh_maker *maker, size_t triangle, threemf_property corners[3]) {
    const threemf_document *document = maker->document;
    const threemf_resource *resource = maker->resource;
    const threemf_object *object = &resource->object;
    const threemf_choice *choice =
        triangle < object->choices.count ? &object->choices.items[triangle] : &object->usual;
    corners[0] = corners[1] = corners[2] = (threemf_property){document->plain, .color = {1, 1, 1, 1}};
    if (choice->group_id == XML_NO_INDEX) {
        return true;
    }
    if (!maker->group || maker->group->id != choice->group_id) {
        maker->group = threemf_find(document, THREEMF_PROPERTIES, resource->part.entry, choice->group_id);
    }
    if (!maker->group) {
        return draft_warn(document->draft, WARNING_MISSING_MATERIAL,
                          "property group %u is not defined, and is drawn grey", choice->group_id);
    }
    for (int i = 0; i < 3; i++) {
        const threemf_property *found =
            threemf_property_at(maker->group, choice->indices[i], document->draft->error);
        if (!found) {
            return FAIL_WITHIN(document->draft->error,
                               "%s: %s: object %u, triangle %zu: ", document->draft->path,
                               resource->part.name, resource->id, triangle + 1);
        }
        corners[i] = *found;
    }
    return true;
}

static bool is_shown(const threemf_object *object, size_t triangle) {
    return object->corners.items[3 * triangle] != XML_NO_INDEX;
}

// Counts the triangles, and finds which surfaces and attributes they have.
static bool survey(mesh_maker *maker) {
    const threemf_object *object = &maker->resource->object;
    for (size_t triangle = 0; triangle < object->corners.count / 3; triangle++) {
        threemf_property corners[3];
        if (!is_shown(object, triangle)) {
            continue;
        }
        if (!find_properties(maker, triangle, corners)) {
            return false;
        }
        threemf_surface *surface = corners[0].surface;
        if (!surface->place) {
            if (!ARRAY_PUSH(maker->surfaces, surface, maker->document->draft->error)) {
                return false;
            }
            surface->place = (uint32_t)maker->surfaces.count;
        }
        maker->has_uvs |= surface->texture_id != XML_NO_INDEX;
        maker->has_colors |=
            !is_white(corners[0].color) || !is_white(corners[1].color) || !is_white(corners[2].color);
        maker->raw.face_count++;
    }
    return true;
}

// Colours follow positions, so there is room for each corner to have a position of its own. Pages that are
// not needed stay untouched.
static bool allocate(mesh_maker *maker) {
    const threemf_object *object = &maker->resource->object;
    raw_mesh *raw = &maker->raw;
    raw->position_count = (uint32_t)object->positions.count;
    raw->corner_count = 3 * raw->face_count;
    raw->uv_count = maker->has_uvs ? raw->corner_count : 0;
    raw->material_count = (uint32_t)maker->surfaces.count;
    const size_t room = object->positions.count + (maker->has_colors ? raw->corner_count : 0);
    array_maker arrays = {&raw->memory, maker->document->draft->error, false};
    raw->positions = MAKE_ARRAY(&arrays, vec3, room);
    raw->colors = MAKE_ARRAY(&arrays, vec4, maker->has_colors ? room : 0);
    raw->uvs[0] = MAKE_ARRAY(&arrays, vec2, raw->uv_count);
    raw->corner_uvs = MAKE_ARRAY(&arrays, uint32_t, raw->uv_count);
    raw->corners = MAKE_ARRAY(&arrays, uint32_t, raw->corner_count);
    raw->face_materials = MAKE_ARRAY(&arrays, uint32_t, raw->face_count);
    if (!arrays.failed) {
        memcpy(raw->positions, object->positions.items, object->positions.count * sizeof(vec3));
    }
    return !arrays.failed;
}

// The first corner at a vertex gives it its colour, and one of another colour gets a copy. Outside of layers,
// the format ignores alpha.
static uint32_t colored_vertex(raw_mesh *raw, uint32_t vertex, vec4 color) {
    const vec4 had = raw->colors[vertex];
    if (had.w > 0 && (had.x != color.x || had.y != color.y || had.z != color.z)) {
        raw->positions[raw->position_count] = raw->positions[vertex];
        vertex = raw->position_count++;
    }
    raw->colors[vertex] = (vec4){color.x, color.y, color.z, 1};
    return vertex;
}

static bool fill(mesh_maker *maker) {
    const threemf_object *object = &maker->resource->object;
    raw_mesh *raw = &maker->raw;
    for (uint32_t triangle = 0, corner = 0; corner < raw->corner_count; triangle++) {
        threemf_property corners[3];
        if (!is_shown(object, triangle)) {
            continue;
        }
        if (!find_properties(maker, triangle, corners)) {
            return false;
        }
        raw->face_materials[corner / 3] = corners[0].surface->place - 1;
        for (size_t i = 0; i < 3; i++, corner++) {
            const uint32_t vertex = object->corners.items[3 * (size_t)triangle + i];
            raw->corners[corner] = raw->colors ? colored_vertex(raw, vertex, corners[i].color) : vertex;
            if (raw->corner_uvs) {
                raw->uvs[0][corner] = corners[i].uv;
                raw->corner_uvs[corner] = corner;
            }
        }
    }
    return true;
}

static bool condition(mesh_maker *maker) {
    model_draft *draft = maker->document->draft;
    threemf_object *object = &maker->resource->object;
    ARRAY_FREE(object->positions);
    ARRAY_FREE(object->corners);
    ARRAY_FREE(object->choices);
    const mesh *meshes = mesh_condition(draft->context, draft->memory, &maker->raw,
                                        draft_conditioning(draft, NULL, 0), draft->error);
    bool done = meshes || FAIL_WITHIN(draft->error, "%s: ", draft->path);
    for (size_t i = 0; done && i < maker->surfaces.count; i++) {
        maker->surfaces.items[i]->is_used = true;
        const model_part part = {.mesh = &meshes[i], .material = maker->surfaces.items[i]->material};
        done = ARRAY_PUSH(object->parts, part, draft->error);
    }
    return done;
}

bool threemf_make_parts(threemf_document *document, threemf_resource *resource) {
    mesh_maker maker = {document, .resource = resource};
    const bool done =
        survey(&maker) &&
        (maker.raw.face_count == 0 ||
         (allocate(&maker) && fill(&maker) &&
          non_finite_remove(document->draft, &maker.raw, (raw_companions){0}) && condition(&maker)));
    for (size_t i = 0; i < maker.surfaces.count; i++) {
        maker.surfaces.items[i]->place = 0;
    }
    ARRAY_FREE(maker.surfaces);
    arena_free(&maker.raw.memory);
    return done;
}
