// The build tool that writes the scene reference and the JSON Schema from the key tables.
#ifndef REFERENCE_REFERENCE_H
#define REFERENCE_REFERENCE_H

#include "load/scene/keys.h"

// Both print to standard output. `tables` ends with NULL, and starts with the scene's own.
void print_page(const key_table *const *tables);
bool print_schema(const key_table *const *tables);

#endif
