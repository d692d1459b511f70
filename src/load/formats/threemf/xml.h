// The XML parts of a package, read by Expat as a stream of elements. Names are taken without their namespace.
#ifndef LOAD_FORMATS_THREEMF_XML_H
#define LOAD_FORMATS_THREEMF_XML_H

#include "base/array.h"
#include "load/formats/scan.h"
#include "load/formats/threemf/package.h"

#define XML_NO_INDEX UINT32_MAX

typedef struct xml_element {
    const char *name;
    const char **attributes; // names and values in turn, and then NULL
    ARRAY(char) padded;      // the value that is being scanned
    tsr_error *error;
} xml_element;

// An element that no rule names is skipped, with all that is in it.
typedef struct xml_rule {
    const char *parent; // "" for the root
    const char *name;   // NULL: any that no earlier rule names; it is then skipped
    bool (*begin)(void *user, xml_element *element); // may be NULL
} xml_rule;

// A rule without a parent ends the rules. An error begins "PART:LINE:COLUMN: ".
bool xml_read(package *zip, package_part part, const xml_rule *rules, void *user);

// NULL if the element lacks it.
const char *xml_find(const xml_element *element, const char *name);

// These fail if the element lacks the attribute. A span lasts until the next of them is called.
bool xml_text(const xml_element *element, const char *name, const char **text);
bool xml_span(xml_element *element, const char *name, span *text);
bool xml_floats(xml_element *element, const char *name, float *values, int count); // perhaps NaN
bool xml_index(xml_element *element, const char *name, uint32_t *index);

// Leaves `index` as it is if the element lacks the attribute.
bool xml_optional_index(xml_element *element, const char *name, uint32_t *index);

// The next of a list. False, with no message, for a word that is not an index.
bool xml_scan_index(span *list, uint32_t *index);

// Always false: says that the attribute, which is there, should have been `wanted`.
bool xml_refuse(const xml_element *element, const char *name, const char *wanted);

#endif
