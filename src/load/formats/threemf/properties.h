// The elements of a model part that give triangles their colours and textures.
#ifndef LOAD_FORMATS_THREEMF_PROPERTIES_H
#define LOAD_FORMATS_THREEMF_PROPERTIES_H

#include "load/formats/threemf/document.h"

enum { THREEMF_MAX_LAYERS = 64 };

// The state of the rules for one model part.
typedef struct threemf_parser {
    threemf_document *document;
    package_part part;
    bool is_root;
    float scale;                // from this part's unit to the root's
    threemf_resource *resource; // the one that is open

    // Of the group that is open.
    threemf_surface *textured;
    size_t layer_count; // or constituents
    const threemf_resource *layers[THREEMF_MAX_LAYERS];
    bool multiplies[THREEMF_MAX_LAYERS];
    vec3 constituents[THREEMF_MAX_LAYERS];
} threemf_parser;

// Opens the resource that the element's id names.
bool threemf_begin_resource(threemf_parser *parser, xml_element *element, threemf_kind kind);

// For xml_rules, with a threemf_parser. Each is named after its element.
typedef bool threemf_handler(void *user, xml_element *element);
threemf_handler threemf_group; // basematerials and colorgroup
threemf_handler threemf_base, threemf_color, threemf_texture2d, threemf_texture2dgroup, threemf_tex2coord,
    threemf_compositematerials, threemf_composite, threemf_multiproperties, threemf_multi;

#endif
