#include "load/formats/threemf/xml.h"

#include <expat.h>

enum { NAMESPACE_END = '|', MOST_DEPTH = 64, PADDING = 16 };

typedef struct xml_reader {
    XML_Parser parser;
    const char *part_name;
    const xml_rule *rules;
    void *user;
    const char *open[MOST_DEPTH + 1]; // the names of the elements that are open; NULL for one that is skipped
    int depth;
    xml_element element;
    bool failed;
} xml_reader;

static const char *local_name(const char *name) {
    const char *end = strrchr(name, NAMESPACE_END);
    return end ? end + 1 : name;
}

static void stop(xml_reader *reader) {
    error_prefix(reader->element.error, "%s:%lu:%lu: ", reader->part_name,
                 (unsigned long)XML_GetCurrentLineNumber(reader->parser),
                 (unsigned long)XML_GetCurrentColumnNumber(reader->parser) + 1);
    reader->failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static const xml_rule *find_rule(const xml_rule *rule, const char *parent, const char *name) {
    for (; parent && rule->parent; rule++) {
        if ((!rule->name || strcmp(rule->name, name) == 0) && strcmp(rule->parent, parent) == 0) {
            return rule;
        }
    }
    return NULL;
}

static void begin_element(void *user, const char *name, const char **attributes) {
    xml_reader *reader = user;
    xml_element *element = &reader->element;
    element->name = local_name(name);
    element->attributes = attributes;
    if (reader->depth == MOST_DEPTH) {
        error_set(element->error, "nested deeper than the limit of %d levels", MOST_DEPTH);
        stop(reader);
        return;
    }
    const xml_rule *rule = find_rule(reader->rules, reader->open[reader->depth], element->name);
    reader->open[++reader->depth] = rule ? rule->name : NULL;
    if (rule && rule->begin && !rule->begin(reader->user, element)) {
        stop(reader);
    }
}

static void end_element(void *user, const char *name) {
    (void)name;
    ((xml_reader *)user)->depth--;
}

// The format forbids them, as their entities could expand without end or name other files.
static void refuse_doctype(void *user, const char *name, const char *system, const char *public, int subset) {
    (void)name, (void)system, (void)public, (void)subset;
    xml_reader *reader = user;
    error_set(reader->element.error, "a DOCTYPE is not allowed in 3MF");
    stop(reader);
}

static bool parse_piece(void *user, const char *bytes, size_t size) {
    xml_reader *reader = user;
    if (XML_Parse(reader->parser, bytes, (int)size, size == 0) != XML_STATUS_OK && !reader->failed) {
        error_set(reader->element.error, "bad XML: %s%s", XML_ErrorString(XML_GetErrorCode(reader->parser)),
                  size == 0 ? "; it may be truncated" : "");
        stop(reader);
    }
    return !reader->failed;
}

bool xml_read(package *zip, package_part part, const xml_rule *rules, void *user) {
    xml_reader reader = {
        XML_ParserCreateNS(NULL, NAMESPACE_END), part.name, rules, user, {""}, .element.error = zip->error};
    if (!reader.parser) {
        return FAIL(zip->error, "out of memory");
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, begin_element, end_element);
    XML_SetStartDoctypeDeclHandler(reader.parser, refuse_doctype);
    const bool done = package_stream(zip, part, parse_piece, &reader);
    XML_ParserFree(reader.parser);
    ARRAY_FREE(reader.element.padded);
    return done;
}

const char *xml_find(const xml_element *element, const char *name) {
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        if (strcmp(local_name(attribute[0]), name) == 0) {
            return attribute[1];
        }
    }
    return NULL;
}

bool xml_text(const xml_element *element, const char *name, const char **text) {
    *text = xml_find(element, name);
    return *text || FAIL(element->error, "<%s> lacks '%s'", element->name, name);
}

bool xml_refuse(const xml_element *element, const char *name, const char *wanted) {
    const char *value = xml_find(element, name);
    return FAIL(element->error, "'%s' of <%s> must be %s, but is '%s'%s", name, element->name, wanted,
                span_excerpt(span_of(value)).text,
                strchr(value, ',') ? "; write decimals with a point, not a comma" : "");
}

// Numbers are scanned several bytes at a time, which would read past Expat's own copy.
bool xml_span(xml_element *element, const char *name, span *text) {
    const char *value = NULL;
    const size_t length = xml_text(element, name, &value) ? strlen(value) : 0;
    if (!value || !ARRAY_RESERVE(element->padded, length + PADDING, element->error)) {
        return false;
    }
    memcpy(element->padded.items, value, length);
    memset(element->padded.items + length, 0, PADDING);
    *text = (span){element->padded.items, element->padded.items + length};
    return true;
}

bool xml_floats(xml_element *element, const char *name, float *values, int count) {
    span text;
    if (!xml_span(element, name, &text)) {
        return false;
    }
    int found = 0;
    for (double value; found < count && (scan_number(&text, &value) || scan_non_finite(&text, &value));
         found++) {
        values[found] = (float)value;
    }
    return (found == count && span_length(span_trim(text)) == 0) ||
           xml_refuse(element, name, count == 1 ? "a number" : "a matrix of 12 numbers");
}

bool xml_scan_index(span *list, uint32_t *index) {
    span digits = scan_word(list);
    int64_t value = -1;
    const bool is_index =
        scan_digits(&digits, &value) && digits.at == digits.end && value >= 0 && value <= INT32_MAX;
    *index = (uint32_t)value;
    return is_index;
}

bool xml_index(xml_element *element, const char *name, uint32_t *index) {
    span text;
    return xml_span(element, name, &text) &&
           ((xml_scan_index(&text, index) && !scan_more(&text)) ||
            xml_refuse(element, name, "a whole number from 0 to 2147483647"));
}

bool xml_optional_index(xml_element *element, const char *name, uint32_t *index) {
    const char *text = xml_find(element, name);
    return !text || !*text || xml_index(element, name, index);
}
