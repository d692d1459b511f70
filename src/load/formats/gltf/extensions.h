// Which of glTF's extensions are drawn, and what is said of the others.
#ifndef LOAD_FORMATS_GLTF_EXTENSIONS_H
#define LOAD_FORMATS_GLTF_EXTENSIONS_H

#include "load/formats/gltf/fields.h"

// Refuses a file that requires an unknown extension, and warns of one that only uses it.
bool gltf_check_extensions(const gltf_object *root);

#endif
