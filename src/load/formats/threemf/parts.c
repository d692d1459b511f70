#include "load/formats/threemf/parts.h"

#include "load/formats/threemf/properties.h"

static bool read_unit(void *user, xml_element *element) {
    static const struct {
        const char *name;
        float meters;
    } UNITS[] = {{"millimeter", 1e-3F}, {"micron", 1e-6F}, {"centimeter", 1e-2F},
                 {"inch", 0.0254F},     {"foot", 0.3048F}, {"meter", 1}};
    threemf_parser *parser = user;
    float *root_unit = &parser->document->meters_per_unit;
    const char *name = xml_find(element, "unit");
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (!name || span_is(span_of(name), UNITS[i].name)) {
            *root_unit = parser->is_root ? UNITS[i].meters : *root_unit;
            parser->scale = name ? UNITS[i].meters / *root_unit : 1;
            return true;
        }
    }
    return xml_refuse(element, "unit", "micron, millimeter, centimeter, inch, foot or meter");
}

// A corner that names no index takes the first one's.
static bool read_choice(xml_element *element, const char *first, threemf_choice *choice) {
    if (!xml_optional_index(element, "pid", &choice->group_id) ||
        !xml_optional_index(element, first, &choice->indices[0])) {
        return false;
    }
    choice->indices[1] = choice->indices[2] = choice->indices[0];
    return xml_optional_index(element, "p2", &choice->indices[1]) &&
           xml_optional_index(element, "p3", &choice->indices[2]);
}

static bool read_object(void *user, xml_element *element) {
    threemf_parser *parser = user;
    if (!threemf_begin_resource(parser, element, THREEMF_OBJECT)) {
        return false;
    }
    parser->resource->object.usual.group_id = XML_NO_INDEX;
    return read_choice(element, "pindex", &parser->resource->object.usual);
}

static bool check_room(size_t count, tsr_error *error) {
    return count < MESH_MAX_TRIANGLES ||
           FAIL(error, "a mesh has more triangles or vertices than the limit of %d", MESH_MAX_TRIANGLES);
}

static bool read_vertex(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    threemf_object *object = &parser->resource->object;
    vec3 position;
    return xml_floats(element, "x", &position.x, 1) && xml_floats(element, "y", &position.y, 1) &&
           xml_floats(element, "z", &position.z, 1) && check_room(object->positions.count, element->error) &&
           ARRAY_PUSH(object->positions, vec3_scale(position, parser->scale), element->error);
}

static bool read_triangle_properties(const threemf_parser *parser, xml_element *element) {
    threemf_object *object = &parser->resource->object;
    const char *paint = xml_find(element, "paint_color");
    paint = paint ? paint : xml_find(element, "mmu_segmentation");
    if (paint && *paint && !parser->document->draft->options.skip_materials &&
        !draft_warn(parser->document->draft, WARNING_UNSUPPORTED,
                    "drawn without the filaments that a slicer has painted on it")) {
        return false;
    }
    threemf_choice choice = object->usual;
    if (!xml_find(element, "p1")) {
        return true;
    }
    bool done = read_choice(element, "p1", &choice);
    while (done && object->choices.count + 1 < object->corners.count / 3) {
        done = ARRAY_PUSH(object->choices, object->usual, element->error);
    }
    return done && ARRAY_PUSH(object->choices, choice, element->error);
}

static bool read_triangle(void *user, xml_element *element) {
    static const char *const CORNERS[] = {"v1", "v2", "v3"};
    const threemf_parser *parser = user;
    threemf_object *object = &parser->resource->object;
    for (size_t i = 0; i < COUNT_OF(CORNERS); i++) {
        uint32_t vertex;
        if (!xml_index(element, CORNERS[i], &vertex) ||
            !ARRAY_PUSH(object->corners, vertex, element->error)) {
            return false;
        }
        if (vertex >= object->positions.count) {
            return FAIL(element->error, "vertex index %u is out of range: the mesh has %zu, counted from 0",
                        vertex, object->positions.count);
        }
    }
    const bool has_more = element->attributes[2 * COUNT_OF(CORNERS)] != NULL;
    return check_room(object->corners.count / 3, element->error) &&
           (!has_more || read_triangle_properties(parser, element));
}

// The numbers are the images of the three axes and of the origin.
static bool read_transform(xml_element *element, float scale, affine *transform) {
    float m[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    const char *given = xml_find(element, "transform");
    if (given && *given && !xml_floats(element, "transform", m, COUNT_OF(m))) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(m); i++) {
        if (!isfinite(m[i])) {
            return xml_refuse(element, "transform", "finite");
        }
    }
    *transform = (affine){{m[0], m[1], m[2]},
                          {m[3], m[4], m[5]},
                          {m[6], m[7], m[8]},
                          vec3_scale((vec3){m[9], m[10], m[11]}, scale)};
    return true;
}

static bool read_placement(const threemf_parser *parser, xml_element *element, threemf_object *parent) {
    threemf_placement placement = {.part = parser->part};
    const char *path = xml_find(element, "path");
    if (parent->components.count == MODEL_MAX_PARTS) {
        return FAIL(element->error, "has more parts than the limit of %d", MODEL_MAX_PARTS);
    }
    return xml_index(element, "objectid", &placement.object_id) &&
           read_transform(element, parser->scale, &placement.parent_from_object) &&
           (!path || !*path ||
            package_find(&parser->document->zip, parser->part.name, path, &placement.part)) &&
           ARRAY_PUSH(parent->components, placement, element->error);
}

static bool read_component(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    return read_placement(parser, element, &parser->resource->object);
}

// Only the root's build counts.
static bool read_item(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    return !parser->is_root || read_placement(parser, element, &parser->document->build);
}

static bool warn_undrawn(void *user, xml_element *element) {
    static const char *const HARMLESS[] = {"metadata", "metadatagroup", "trianglesets", "slicestack",
                                           "alternatives"};
    threemf_document *document = ((const threemf_parser *)user)->document;
    const span name = span_of(element->name);
    if (span_is_among(name, HARMLESS, COUNT_OF(HARMLESS))) {
        return true;
    }
    document->left_out = document->left_out.text[0] ? document->left_out : span_excerpt(name);
    return draft_warn(document->draft, WARNING_UNSUPPORTED, "<%s> is not drawn", span_excerpt(name).text);
}

static bool refuse_root(void *user, xml_element *element) {
    (void)user;
    return FAIL(element->error, "expected <model>, not <%s>", span_excerpt(span_of(element->name)).text);
}

// The commonest come first.
static const xml_rule MODEL_RULES[] = {
    {"triangles", "triangle", read_triangle},
    {"vertices", "vertex", read_vertex},
    {"colorgroup", "color", threemf_color},
    {"texture2dgroup", "tex2coord", threemf_tex2coord},
    {"basematerials", "base", threemf_base},
    {"compositematerials", "composite", threemf_composite},
    {"multiproperties", "multi", threemf_multi},
    {"", "model", read_unit},
    {"", NULL, refuse_root},
    {"model", "resources", NULL},
    {"model", "build", NULL},
    {"build", "item", read_item},
    {"resources", "object", read_object},
    {"resources", "basematerials", threemf_group},
    {"resources", "colorgroup", threemf_group},
    {"resources", "texture2d", threemf_texture2d},
    {"resources", "texture2dgroup", threemf_texture2dgroup},
    {"resources", "compositematerials", threemf_compositematerials},
    {"resources", "multiproperties", threemf_multiproperties},
    {"resources", NULL, warn_undrawn},
    {"object", "mesh", NULL},
    {"object", "components", NULL},
    {"object", NULL, warn_undrawn},
    {"components", "component", read_component},
    {"mesh", "vertices", NULL},
    {"mesh", "triangles", NULL},
    {"mesh", NULL, warn_undrawn},
    {NULL, NULL, NULL},
};

// An object with an id that no file can give marks the part as read.
static bool read_part(threemf_document *document, package_part part, bool is_root) {
    threemf_parser parser = {document, part, is_root, .scale = 1};
    return threemf_find(document, THREEMF_OBJECT, part.entry, XML_NO_INDEX) ||
           (threemf_add(document, THREEMF_OBJECT, part, XML_NO_INDEX) &&
            xml_read(&document->zip, part, MODEL_RULES, &parser));
}

typedef struct root_search {
    const package *zip;
    package_part *root;
} root_search;

static bool read_relationship(void *user, xml_element *element) {
    const root_search *search = user;
    const char *type = xml_find(element, "Type");
    const char *target;
    return !type || !span_is(span_of(path_file_name(type)), "3dmodel") ||
           (xml_text(element, "Target", &target) && package_find(search->zip, "", target, search->root));
}

bool threemf_read_root(threemf_document *document, package_part *root) {
    static const xml_rule RULES[] = {{"", "Relationships", NULL},
                                     {"Relationships", "Relationship", read_relationship},
                                     {NULL, NULL, NULL}};
    package *zip = &document->zip;
    package_part relationships;
    return package_find(zip, "", "3D/3dmodel.model", root) &&
           package_find(zip, "", "_rels/.rels", &relationships) &&
           (relationships.entry < 0 || xml_read(zip, relationships, RULES, &(root_search){zip, root})) &&
           read_part(document, *root, true);
}

bool threemf_look_up(threemf_document *document, threemf_placement *placement) {
    if (!read_part(document, placement->part, false)) {
        return false;
    }
    placement->object = threemf_find(document, THREEMF_OBJECT, placement->part.entry, placement->object_id);
    return placement->object || FAIL(document->draft->error, "%s: has no object with the id %u",
                                     placement->part.name, placement->object_id);
}
