#include "load/formats/threemf/slicers.h"

typedef struct settings_reader {
    threemf_document *document;
    package_part root;
    threemf_object *object; // the one that is open; NULL if the model lacks it
    size_t parts_seen;
    uint32_t first, last; // the triangles of the volume that is open
    size_t next;          // volumes come in order, so none before this is hidden again
} settings_reader;

static bool begin_object(void *user, xml_element *element) {
    settings_reader *reader = user;
    uint32_t id;
    if (!xml_index(element, "id", &id)) {
        return false;
    }
    threemf_resource *found = threemf_find(reader->document, THREEMF_OBJECT, reader->root.entry, id);
    *reader = (settings_reader){reader->document, reader->root, .object = found ? &found->object : NULL};
    return true;
}

static bool is_printed(const char *type) {
    static const char *const UNPRINTED[] = {"negative", "modifier", "support"};
    bool printed = true;
    for (size_t i = 0; type && i < COUNT_OF(UNPRINTED); i++) {
        printed &= !span_contains(span_of(type), UNPRINTED[i]);
    }
    return printed;
}

static bool warn_if_negative(const settings_reader *reader, const char *type) {
    return !span_contains(span_of(type), "negative") ||
           draft_warn(reader->document->draft, WARNING_UNSUPPORTED,
                      "a slicer's negative volumes are not cut out of it");
}

// Bambu Studio and OrcaSlicer: a part for each component, in their order.
static bool read_part(void *user, xml_element *element) {
    settings_reader *reader = user;
    const size_t index = reader->parts_seen++;
    const char *type = xml_find(element, "subtype");
    if (!reader->object || index >= reader->object->components.count || is_printed(type)) {
        return true;
    }
    reader->object->components.items[index].is_hidden = true;
    return warn_if_negative(reader, type);
}

// PrusaSlicer: ranges of one mesh's triangles.
static bool begin_volume(void *user, xml_element *element) {
    settings_reader *reader = user;
    return xml_index(element, "firstid", &reader->first) && xml_index(element, "lastid", &reader->last);
}

static bool read_volume_setting(void *user, xml_element *element) {
    settings_reader *reader = user;
    const char *key = xml_find(element, "key");
    const char *type = xml_find(element, "value");
    if (!reader->object || !key || strcmp(key, "volume_type") != 0 || is_printed(type)) {
        return true;
    }
    reader->next = reader->first > reader->next ? reader->first : reader->next;
    for (; reader->next <= reader->last && reader->next < reader->object->corners.count / 3; reader->next++) {
        reader->object->corners.items[3 * reader->next] = XML_NO_INDEX;
    }
    return warn_if_negative(reader, type);
}

bool threemf_hide_slicer_volumes(threemf_document *document, package_part root) {
    static const char *const NAMES[] = {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"};
    static const xml_rule RULES[] = {{"", "config", NULL},
                                     {"config", "object", begin_object},
                                     {"object", "part", read_part},
                                     {"object", "volume", begin_volume},
                                     {"volume", "metadata", read_volume_setting},
                                     {NULL, NULL, NULL}};
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(NAMES); i++) {
        package_part settings;
        settings_reader reader = {document, .root = root};
        done =
            package_find(&document->zip, "", NAMES[i], &settings) &&
            (settings.entry < 0 || xml_read(&document->zip, settings, RULES, &reader) ||
             draft_warn(document->draft, WARNING_MALFORMED_MODEL,
                        "a slicer's modifiers may be drawn as solids: %s", document->draft->error->message));
    }
    return done;
}
