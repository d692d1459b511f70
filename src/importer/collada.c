#include "importer/collada.h"

#include "base/file.h"
#include "importer/report.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

void collada_add_default_material(source_file *source) {
    static const char ADDITION[] =
        "<library_effects><effect id='!'><profile_COMMON><technique sid='t'><lambert><diffuse><color>0.8 0.8 "
        "0.8 1"
        "</color></diffuse></lambert></technique></profile_COMMON></effect></"
        "library_effects><library_materials>"
        "<material id='!' name='DefaultMaterial'><instance_effect url='#!'/></material></library_materials>";
    const char *tool = path_has_extension(source->path, ".dae")
                           ? SOURCE_FIND(source, source->bytes, "<authoring_tool>Blender")
                           : NULL;
    const char *end =
        tool && SOURCE_FIND(source, tool, "<material ") ? SOURCE_FIND(source, tool, "</COLLADA>") : NULL;
    if (end) {
        const size_t before = (size_t)(end - source->bytes);
        char *longer = memcpy(importer_allocate(source->size + sizeof ADDITION, 1), source->bytes, before);
        memcpy(stpcpy(longer + before, ADDITION), end, source->size - before);
        source->bytes = longer;
        source->size += strlen(ADDITION);
    }
}

typedef struct node_search {
    json_t *open; // the id of each node that is open, or null
    json_t *hidden;
    bool in_visibility;
} node_search;

static void begin_element(void *user, const char *name, const char **attributes) {
    node_search *search = user;
    search->in_visibility = strcmp(name, "visibility") == 0;
    if (strcmp(name, "node") == 0) {
        while (*attributes && strcmp(*attributes, "id") != 0) {
            attributes += 2;
        }
        json_array_append_new(search->open, *attributes ? json_string(attributes[1]) : json_null());
    }
}

static void end_element(void *user, const char *name) {
    node_search *search = user;
    search->in_visibility = false;
    if (strcmp(name, "node") == 0) {
        json_array_remove(search->open, json_array_size(search->open) - 1);
    }
}

// It is "0", "0.000000" or "false".
static void read_text(void *user, const char *text, int length) {
    node_search *search = user;
    const char *id = json_string_value(json_array_get(search->open, json_array_size(search->open) - 1));
    for (int i = 0; search->in_visibility && id && i < length; i++) {
        if (text[i] == '0' || text[i] == 'f') {
            json_object_set_new(search->hidden, id, json_true());
        } else if ((text[i] >= '1' && text[i] <= '9') || text[i] == 't') {
            json_object_del(search->hidden, id);
            search->in_visibility = false;
        }
    }
}

json_t *collada_hidden_nodes(const source_file *source) {
    if (!path_has_extension(source->path, ".dae") || source->size > INT_MAX ||
        !SOURCE_FIND(source, source->bytes, "<visibility")) {
        return NULL;
    }
    node_search search = {json_array(), json_object(), false};
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser) {
        importer_fail(OUT_OF_MEMORY);
    }
    XML_SetUserData(parser, &search);
    XML_SetElementHandler(parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parser, read_text);
    if (XML_Parse(parser, source->bytes, (int)source->size, XML_TRUE) != XML_STATUS_OK) {
        importer_warn(WARNING_MALFORMED_MODEL, "hidden nodes may be drawn: line %lu is bad XML (%s)",
                      (unsigned long)XML_GetCurrentLineNumber(parser),
                      XML_ErrorString(XML_GetErrorCode(parser)));
    }
    XML_ParserFree(parser);
    return search.hidden;
}
