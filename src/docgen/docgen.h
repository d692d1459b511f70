// The docs generator, which writes the scene reference and the JSON Schema from the key tables.
#ifndef DOCGEN_DOCGEN_H
#define DOCGEN_DOCGEN_H

#include "load/scene/keys.h"

// Both print to standard output. `tables` ends with NULL, and starts with the scene's own.
void print_page(const key_table *const *tables);
bool print_schema(const key_table *const *tables);

#endif
