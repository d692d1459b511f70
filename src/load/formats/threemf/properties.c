#include "load/formats/threemf/properties.h"

#include "image/srgb.h"

#define WHITE ((vec4){1, 1, 1, 1})

bool threemf_begin_resource(threemf_parser *parser, xml_element *element, threemf_kind kind) {
    uint32_t id = 0;
    parser->resource =
        xml_index(element, "id", &id) ? threemf_add(parser->document, kind, parser->part, id) : NULL;
    parser->textured = NULL;
    parser->layer_count = 0;
    return parser->resource != NULL;
}

bool threemf_group(void *user, xml_element *element) {
    return threemf_begin_resource(user, element, THREEMF_PROPERTIES);
}

static bool add_property(const threemf_parser *parser, threemf_property added) {
    return ARRAY_PUSH(parser->resource->properties, added, parser->document->draft->error);
}

static bool read_color(const xml_element *element, const char *name, vec4 *color) {
    const char *text;
    if (!xml_text(element, name, &text)) {
        return false;
    }
    const span digits = span_trim(span_of(text));
    const size_t length = span_length(digits);
    bool valid = *digits.at == '#' && (length == strlen("#RRGGBB") || length == strlen("#RRGGBBAA"));
    float shares[4] = {1, 1, 1, 1};
    for (size_t i = 0; valid && i < length / 2; i++) {
        shares[i] = (float)scan_hex_byte(digits.at + 1 + 2 * i) / 255;
        valid = shares[i] >= 0;
    }
    *color = (vec4){linear_from_srgb(shares[0]), linear_from_srgb(shares[1]), linear_from_srgb(shares[2]),
                    shares[3]};
    return valid || xml_refuse(element, name, "#RRGGBB or #RRGGBBAA");
}

static vec3 rgb_of(vec4 color) {
    return (vec3){color.x, color.y, color.z};
}

static vec4 opaque(vec3 color) {
    return (vec4){color.x, color.y, color.z, 1};
}

// An alpha of 0 comes from a program that left it unset.
bool threemf_base(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    vec4 color;
    threemf_surface *surface =
        read_color(element, "displaycolor", &color) ? threemf_add_surface(parser->document) : NULL;
    if (!surface) {
        return false;
    }
    const char *name = xml_find(element, "name");
    material *made = surface->material;
    made->name = name ? span_copy(parser->document->draft->memory, span_of(name), element->error) : NULL;
    made->color = rgb_of(color);
    made->opacity = color.w > 0 ? color.w : 1;
    made->alpha = draft_alpha_mode(made);
    return (made->name || !name) && add_property(parser, (threemf_property){surface, .color = WHITE});
}

bool threemf_color(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    threemf_property added = {.surface = parser->document->white};
    return read_color(element, "color", &added.color) && add_property(parser, added);
}

static bool has_word(const xml_element *element, const char *name, const char *word) {
    const char *text = xml_find(element, name);
    return text && span_is(span_of(text), word);
}

static texture_wrap read_wrap(const xml_element *element, const char *name) {
    return has_word(element, name, "mirror")                                     ? WRAP_MIRROR
           : has_word(element, name, "clamp") || has_word(element, name, "none") ? WRAP_CLAMP
                                                                                 : WRAP_REPEAT;
}

bool threemf_texture2d(void *user, xml_element *element) {
    threemf_parser *parser = user;
    const char *path;
    if (!threemf_begin_resource(parser, element, THREEMF_TEXTURE) || !xml_text(element, "path", &path)) {
        return false;
    }
    parser->resource->sampling = (texture_options){.wrap_u = read_wrap(element, "tilestyleu"),
                                                   .wrap_v = read_wrap(element, "tilestylev"),
                                                   .nearest = has_word(element, "filter", "nearest")};
    return package_find(&parser->document->zip, parser->part.name, path, &parser->resource->image);
}

bool threemf_texture2dgroup(void *user, xml_element *element) {
    threemf_parser *parser = user;
    if (!threemf_group(parser, element)) {
        return false;
    }
    parser->textured = threemf_add_surface(parser->document);
    if (!parser->textured) {
        return false;
    }
    parser->textured->part = parser->part.entry;
    return xml_index(element, "texid", &parser->textured->texture_id);
}

// Its v points up the image.
bool threemf_tex2coord(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    vec2 uv;
    return xml_floats(element, "u", &uv.x, 1) && xml_floats(element, "v", &uv.y, 1) &&
           add_property(parser, (threemf_property){parser->textured, WHITE, {uv.x, 1 - uv.y}});
}

static const threemf_resource *earlier_group(const threemf_parser *parser, uint32_t id, tsr_error *error) {
    const threemf_resource *group =
        threemf_find(parser->document, THREEMF_PROPERTIES, parser->part.entry, id);
    if (!group || group == parser->resource) {
        error_set(error, "no property group before this has the id %u", id);
        return NULL;
    }
    return group;
}

// Those that the list lacks stay as they are.
static bool read_indices(xml_element *element, const char *name, uint32_t *indices, size_t *count) {
    span list;
    if (!xml_span(element, name, &list)) {
        return false;
    }
    for (*count = 0; scan_more(&list); ++*count) {
        if (*count == THREEMF_MAX_LAYERS) {
            return FAIL(element->error, "'%s' lists more than the limit of %d", name, THREEMF_MAX_LAYERS);
        }
        if (!xml_scan_index(&list, &indices[*count])) {
            return xml_refuse(element, name, "a list of whole numbers");
        }
    }
    return true;
}

static vec3 shown_color(const threemf_property *property) {
    return vec3_multiply(rgb_of(property->color), property->surface->material->color);
}

bool threemf_compositematerials(void *user, xml_element *element) {
    threemf_parser *parser = user;
    uint32_t id;
    uint32_t indices[THREEMF_MAX_LAYERS];
    const threemf_resource *bases = threemf_group(parser, element) && xml_index(element, "matid", &id) &&
                                            read_indices(element, "matindices", indices, &parser->layer_count)
                                        ? earlier_group(parser, id, element->error)
                                        : NULL;
    for (size_t i = 0; bases && i < parser->layer_count; i++) {
        const threemf_property *base = threemf_property_at(bases, indices[i], element->error);
        if (!base) {
            return false;
        }
        parser->constituents[i] = shown_color(base);
    }
    return bases != NULL;
}

// Shares that are all zero stand for equal ones.
bool threemf_composite(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    span list;
    if (!xml_span(element, "values", &list)) {
        return false;
    }
    vec3 weighted = {0};
    vec3 mean = {0};
    float total = 0;
    for (size_t i = 0; i < parser->layer_count; i++) {
        double given = 0;
        if (scan_more(&list) && !scan_number(&list, &given)) {
            return xml_refuse(element, "values", "a list of numbers");
        }
        const float share = clamp_float((float)given, 0, 1);
        weighted = vec3_add_scaled(weighted, parser->constituents[i], share);
        mean = vec3_add_scaled(mean, parser->constituents[i], 1 / (float)parser->layer_count);
        total += share;
    }
    const vec3 mixed = total > 0 ? vec3_scale(weighted, 1 / total) : mean;
    return add_property(parser, (threemf_property){parser->document->white, .color = opaque(mixed)});
}

bool threemf_multiproperties(void *user, xml_element *element) {
    threemf_parser *parser = user;
    uint32_t ids[THREEMF_MAX_LAYERS];
    bool done = threemf_group(parser, element) && read_indices(element, "pids", ids, &parser->layer_count);
    const char *given = xml_find(element, "blendmethods");
    span methods = span_of(given ? given : "");
    for (size_t i = 0; done && i < parser->layer_count; i++) {
        parser->layers[i] = earlier_group(parser, ids[i], element->error);
        parser->multiplies[i] = i > 0 && span_is(scan_word(&methods), "multiply");
        done = parser->layers[i] != NULL;
    }
    return done;
}

// One texture times one colour is as much as a material can show of the layers.
static bool lay_over(const threemf_parser *parser, size_t layer, const threemf_property *over,
                     threemf_property *sum) {
    const bool has_texture = sum->surface->texture_id != XML_NO_INDEX;
    const bool adds_texture = over->surface->texture_id != XML_NO_INDEX;
    const vec3 color = adds_texture ? vec3_splat(1) : shown_color(over);
    const float alpha = layer == 0 ? 1 : over->color.w;
    const bool multiplies = parser->multiplies[layer];
    sum->color = opaque(multiplies ? vec3_multiply(rgb_of(sum->color), color)
                                   : vec3_lerp(rgb_of(sum->color), color, alpha));
    if (adds_texture || (!multiplies && alpha == 1)) {
        sum->surface = adds_texture ? over->surface : parser->document->white;
        sum->uv = over->uv;
    }
    over->surface->covers_layers |= adds_texture && layer > 0 && !multiplies;
    const bool is_exact = !has_texture || (multiplies ? !adds_texture : alpha == 0 || alpha == 1);
    return is_exact ||
           draft_warn(parser->document->draft, WARNING_UNSUPPORTED,
                      "the layers of property group %u are not blended exactly", parser->resource->id);
}

bool threemf_multi(void *user, xml_element *element) {
    const threemf_parser *parser = user;
    uint32_t indices[THREEMF_MAX_LAYERS] = {0};
    size_t count;
    threemf_property sum = {parser->document->white, .color = WHITE};
    bool done = read_indices(element, "pindices", indices, &count);
    for (size_t i = 0; done && i < parser->layer_count; i++) {
        const threemf_property *over = threemf_property_at(parser->layers[i], indices[i], element->error);
        done = over && lay_over(parser, i, over, &sum);
    }
    return done && add_property(parser, sum);
}
