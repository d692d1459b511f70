// What the model parts of a 3MF file hold ("3MF Core Specification", with the extensions for production and
// for materials and properties).
#ifndef LOAD_FORMATS_THREEMF_DOCUMENT_H
#define LOAD_FORMATS_THREEMF_DOCUMENT_H

#include "load/formats/draft.h"
#include "load/formats/threemf/xml.h"

typedef enum threemf_kind { THREEMF_OBJECT, THREEMF_PROPERTIES, THREEMF_TEXTURE } threemf_kind;

// A material that triangles can have.
typedef struct threemf_surface {
    material *material;
    int64_t part;        // the entry in which `texture_id` is
    uint32_t texture_id; // or XML_NO_INDEX
    bool covers_layers;  // they would show where the texture is clear
    bool is_used;
    uint32_t place; // 1 + its index among the materials of the mesh that is being made; else 0
} threemf_surface;

// What every kind of property group comes to, for one corner of a triangle.
typedef struct threemf_property {
    threemf_surface *surface;
    vec4 color; // linear; it multiplies the surface's
    vec2 uv;
} threemf_property;

// A group of properties, and an index into it for each corner.
typedef struct threemf_choice {
    uint32_t group_id; // XML_NO_INDEX: none
    uint32_t indices[3];
} threemf_choice;

// A component of an object, or an item of the build.
typedef struct threemf_placement {
    package_part part;
    uint32_t object_id;
    affine parent_from_object;
    bool is_hidden;
    struct threemf_resource *object; // once it has been looked up
} threemf_placement;

typedef struct threemf_object {
    ARRAY(vec3) positions;
    ARRAY(uint32_t) corners;       // the first of a hidden triangle is XML_NO_INDEX
    ARRAY(threemf_choice) choices; // as far as the last triangle that has its own
    threemf_choice usual;
    ARRAY(threemf_placement) components;

    double expanded_count; // itself and all below it; 0 until it is counted, and -1 while it is
    int height;            // of the tree of components
    bool is_made;
    ARRAY(model_part) parts;
} threemf_object;

typedef struct threemf_resource {
    threemf_kind kind;
    package_part part;
    uint32_t id;
    threemf_object object;
    ARRAY(threemf_property) properties;
    package_part image;
    texture_options sampling;
    file_contents image_file; // once it has been unpacked
} threemf_resource;

typedef struct threemf_document {
    model_draft *draft;
    package zip;
    ARRAY(threemf_resource *) resources;
    struct json_t *places; // of the resources, by part and id
    ARRAY(threemf_surface *) surfaces;
    threemf_surface *plain, *white; // for no properties, and under vertex colours
    threemf_object build;
    float meters_per_unit; // the root part's; 0 before it is read
    excerpt left_out;      // the first element that is not drawn
} threemf_document;

// Free it after a failure too.
bool threemf_document_open(threemf_document *document, model_draft *draft, file_contents file);
void threemf_document_free(threemf_document *document);

// NULL if the id is taken.
threemf_resource *threemf_add(threemf_document *document, threemf_kind kind, package_part part, uint32_t id);

// NULL, with no message, if there is none of that kind.
threemf_resource *threemf_find(const threemf_document *document, threemf_kind kind, int64_t part,
                               uint32_t id);

// White, with no texture.
threemf_surface *threemf_add_surface(threemf_document *document);

// NULL, with a message, for an index that is out of range.
const threemf_property *threemf_property_at(const threemf_resource *group, uint32_t index, tsr_error *error);

#endif
