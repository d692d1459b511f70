// glTF's meshes: which the scene needs, and what each primitive is made of.
#include "load/formats/gltf/draco.h"

typedef struct geometry_table {
    gltf_geometry *items;
    size_t count;
    json_t *places;  // from a description of each to its place
    size_t elements; // about how many triangles, lines and points they have
} geometry_table;

static gltf_object primitive_at(const gltf_reader *reader, size_t mesh_index, size_t index) {
    const gltf_object given = gltf_item(&reader->document.root, "meshes", mesh_index);
    return gltf_item(&given, "primitives", index);
}

static bool begin_mesh(gltf_reader *reader, size_t index) {
    const gltf_object given = gltf_item(&reader->document.root, "meshes", index);
    gltf_mesh *shown = &reader->meshes[index];
    shown->primitive_count = gltf_count(&given, "primitives");
    shown->primitives =
        ARENA_NEW(&reader->draft->scratch, gltf_primitive, shown->primitive_count, reader->draft->error);
    bool done = shown->primitives && gltf_ok(&given);
    for (size_t i = 0; done && i < shown->primitive_count; i++) {
        const gltf_object primitive = gltf_item(&given, "primitives", i);
        done = (shown->primitives[i].surface = gltf_read_material(reader, &primitive)) != NULL;
    }
    return done;
}

static bool open_attributes(gltf_geometry *geometry) {
    const gltf_object attributes = gltf_member(&geometry->source, "attributes");
    gltf_accessor *accessors = geometry->attributes;
    for (gltf_attribute i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        const gltf_attribute_kind kind = gltf_attribute_kind_of(i);
        if (!gltf_open_attribute(geometry, kind.key, kind.shapes, &accessors[i])) {
            return false;
        }
        const size_t vertices = accessors[GLTF_POSITION].count;
        if (vertices > 0 && accessors[i].count > 0 && accessors[i].count != vertices) {
            return GLTF_FAIL(&attributes, "'%s' has %zu elements, but 'POSITION' has %zu", kind.key,
                             accessors[i].count, vertices);
        }
    }
    return true;
}

static bool open_geometry(const gltf_reader *reader, gltf_geometry *geometry) {
    model_draft *draft = reader->draft;
    const gltf_object *primitive = &geometry->source;
    const size_t mode = gltf_size(primitive, "mode", GLTF_TRIANGLES);
    if (mode > GLTF_TRIANGLE_FAN) {
        return GLTF_FAIL(primitive, "unknown 'mode': %zu", mode);
    }
    geometry->mode = (gltf_mode)mode;
    if (!gltf_open_draco(reader, geometry) ||
        (!geometry->draco &&
         !gltf_accessor_open(primitive, "indices", GLTF_SCALAR | GLTF_UNSIGNED, &geometry->indices)) ||
        !open_attributes(geometry)) {
        return false;
    }
    // glTF has a mesh without normals drawn flat; other formats leave it open.
    if (!reader->imported && geometry->options.normals == NORMALS_AUTO &&
        geometry->attributes[GLTF_NORMAL].count == 0) {
        geometry->options.normals = NORMALS_FLAT;
    }
    if (geometry->attributes[GLTF_POSITION].count == 0) {
        return draft_warn(draft, WARNING_MALFORMED_MODEL, "%s has no 'POSITION', so it is left out",
                          primitive->place);
    }
    const size_t count = gltf_element_count(geometry);
    const size_t spare = geometry->mode == GLTF_TRIANGLES ? count % 3 : mode == GLTF_LINES ? count % 2 : 0;
    return draft_check_count(draft, geometry->attributes[GLTF_POSITION].count) &&
           (spare == 0 ||
            draft_warn(draft, WARNING_MALFORMED_MODEL,
                       "%s has %zu vertices, so the last %zu make no whole %s", primitive->place, count,
                       spare, mode == GLTF_LINES ? "line" : "triangle"));
}

// The same text for primitives that would give the same mesh. The caller frees it.
static char *describe(const gltf_object *primitive, condition_options options) {
    json_t *given = primitive->json;
    json_t *identity =
        json_pack("[O?O?O?O?O?bi]", json_object_get(given, "attributes"), json_object_get(given, "indices"),
                  json_object_get(given, "mode"), json_object_get(given, "targets"),
                  gltf_extension(primitive, GLTF_DRACO).json, options.tangents, options.tangent_uv_set);
    char *text = json_dumps(identity, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(identity);
    return text;
}

static gltf_geometry *find_geometry(const gltf_reader *reader, geometry_table *table,
                                    const gltf_object *primitive, const material *surface) {
    model_draft *draft = reader->draft;
    const condition_options options = draft_conditioning(draft, surface, 1);
    char *description = describe(primitive, options);
    const json_t *known = description ? json_object_get(table->places, description) : NULL;
    const bool listed =
        known || (description && json_object_set_new(table->places, description,
                                                     json_integer((json_int_t)table->count)) == 0);
    free(description);
    if (known) {
        return &table->items[json_integer_value(known)];
    }
    gltf_geometry *geometry = &table->items[table->count++];
    *geometry = (gltf_geometry){.source = *primitive, .options = options};
    if (!(listed ? open_geometry(reader, geometry) : FAIL(draft->error, "out of memory"))) {
        return NULL;
    }
    table->elements += gltf_element_count(geometry) / (geometry->mode == GLTF_TRIANGLES ? 3 : 1);
    if (table->elements > MESH_MAX_TRIANGLES) {
        gltf_error(primitive, "the file's meshes pass the limit of %d triangles", MESH_MAX_TRIANGLES);
        return NULL;
    }
    return geometry;
}

static bool check_uvs(model_draft *draft, const gltf_object *given, const gltf_primitive *primitive) {
    for (int slot = 0; slot < MAP_COUNT; slot++) {
        const material_map *map = &primitive->surface->maps[slot];
        if (map->texture && primitive->geometry->attributes[GLTF_UV + map->uv_set].count == 0) {
            return draft_warn(draft, WARNING_MISSING_UVS,
                              "%s has no 'TEXCOORD_%d', so its textures cannot show", given->place,
                              map->uv_set);
        }
    }
    return true;
}

// The maps are in place, so it is known which primitives need tangents.
static bool read_geometries(gltf_reader *reader, size_t primitive_count) {
    model_draft *draft = reader->draft;
    geometry_table table = {.items = ARENA_NEW(&draft->scratch, gltf_geometry, primitive_count, draft->error),
                            .places = json_object()};
    bool done = table.items != NULL;
    for (size_t index = 0; done && index < gltf_count(&reader->document.root, "meshes"); index++) {
        for (size_t i = 0; done && i < reader->meshes[index].primitive_count; i++) {
            const gltf_object given = primitive_at(reader, index, i);
            gltf_primitive *primitive = &reader->meshes[index].primitives[i];
            primitive->geometry = find_geometry(reader, &table, &given, primitive->surface);
            done = primitive->geometry && check_uvs(draft, &given, primitive);
        }
    }
    json_decref(table.places);
    return done && !reader->document.failed && gltf_build_geometries(draft, table.items, table.count);
}

bool gltf_read_meshes(gltf_reader *reader) {
    model_draft *draft = reader->draft;
    const gltf_object *root = &reader->document.root;
    array_maker maker = {&draft->scratch, draft->error, false};
    reader->meshes = MAKE_ARRAY(&maker, gltf_mesh, gltf_count(root, "meshes"));
    reader->materials = MAKE_ARRAY(&maker, material *, gltf_count(root, "materials"));
    reader->images = MAKE_ARRAY(&maker, gltf_image, gltf_count(root, "images"));
    bool done = !maker.failed && gltf_ok(root);
    size_t primitive_count = 0;
    for (size_t i = 0; done && i < reader->node_count; i++) {
        const gltf_node *node = &reader->nodes[i];
        if (node->in_scene && !node->hidden && node->mesh != GLTF_NONE &&
            !reader->meshes[node->mesh].primitives) {
            done = begin_mesh(reader, node->mesh);
            primitive_count += reader->meshes[node->mesh].primitive_count;
        }
    }
    if (primitive_count > MODEL_MAX_PARTS) {
        return GLTF_FAIL(root, "has more primitives than the limit of %d", MODEL_MAX_PARTS);
    }
    return done && draft_load_maps(draft) && gltf_decode_draco(reader) &&
           read_geometries(reader, primitive_count);
}
