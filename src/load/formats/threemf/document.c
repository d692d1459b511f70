#include "load/formats/threemf/document.h"

#include <jansson.h>

bool threemf_document_open(threemf_document *document, model_draft *draft, file_contents file) {
    *document = (threemf_document){.draft = draft, .places = json_object()};
    if (!package_open(&document->zip, file, &draft->scratch, draft->error)) {
        return false;
    }
    document->white = threemf_add_surface(document);
    document->plain = document->white ? threemf_add_surface(document) : NULL;
    if (document->plain) {
        document->plain->material = draft_matte_material(draft, false);
    }
    return document->plain && document->plain->material;
}

static void free_object(threemf_object *object) {
    ARRAY_FREE(object->positions);
    ARRAY_FREE(object->corners);
    ARRAY_FREE(object->choices);
    ARRAY_FREE(object->components);
    ARRAY_FREE(object->parts);
}

void threemf_document_free(threemf_document *document) {
    for (size_t i = 0; i < document->resources.count; i++) {
        free_object(&document->resources.items[i]->object);
        ARRAY_FREE(document->resources.items[i]->properties);
    }
    free_object(&document->build);
    ARRAY_FREE(document->resources);
    ARRAY_FREE(document->surfaces);
    json_decref(document->places);
    package_close(&document->zip);
}

// Ids should be unique across kinds, but some programs count each kind from 1.
typedef struct resource_key {
    uint32_t words[3];
} resource_key;

static resource_key key_of(threemf_kind kind, int64_t part, uint32_t id) {
    return (resource_key){{kind, (uint32_t)part, id}};
}

threemf_resource *threemf_find(const threemf_document *document, threemf_kind kind, int64_t part,
                               uint32_t id) {
    const resource_key key = key_of(kind, part, id);
    const json_t *place = json_object_getn(document->places, (const char *)&key, sizeof key);
    return place ? document->resources.items[json_integer_value(place)] : NULL;
}

static bool check_new(const threemf_document *document, threemf_kind kind, int64_t part, uint32_t id) {
    tsr_error *error = document->draft->error;
    if (document->resources.count == MODEL_MAX_PARTS) {
        return FAIL(error, "has more resources than the limit of %d", MODEL_MAX_PARTS);
    }
    return !threemf_find(document, kind, part, id) || FAIL(error, "the id %u is a duplicate", id);
}

threemf_resource *threemf_add(threemf_document *document, threemf_kind kind, package_part part, uint32_t id) {
    model_draft *draft = document->draft;
    const resource_key key = key_of(kind, part.entry, id);
    const json_int_t place = (json_int_t)document->resources.count;
    threemf_resource *added = check_new(document, kind, part.entry, id)
                                  ? ARENA_NEW(&draft->scratch, threemf_resource, 1, draft->error)
                                  : NULL;
    if (!added || !ARRAY_PUSH(document->resources, added, draft->error)) {
        return NULL;
    }
    *added = (threemf_resource){kind, part, .id = id};
    if (json_object_setn_new_nocheck(document->places, (const char *)&key, sizeof key, json_integer(place)) !=
        0) {
        error_set(draft->error, "out of memory");
        return NULL;
    }
    return added;
}

threemf_surface *threemf_add_surface(threemf_document *document) {
    model_draft *draft = document->draft;
    if (document->surfaces.count > MODEL_MAX_MATERIALS) {
        error_set(draft->error, "has more materials than the limit of %d", MODEL_MAX_MATERIALS);
        return NULL;
    }
    const threemf_surface surface = {draft_matte_material(draft, true), .texture_id = XML_NO_INDEX};
    threemf_surface *added =
        surface.material ? arena_copy(&draft->scratch, &surface, 1, sizeof surface, draft->error) : NULL;
    return added && ARRAY_PUSH(document->surfaces, added, draft->error) ? added : NULL;
}

const threemf_property *threemf_property_at(const threemf_resource *group, uint32_t index, tsr_error *error) {
    if (index >= group->properties.count) {
        error_set(error, "property index %u is out of range: group %u has %zu, counted from 0", index,
                  group->id, group->properties.count);
        return NULL;
    }
    return &group->properties.items[index];
}
