// From a 3MF object's triangles and their properties to meshes.
#ifndef LOAD_FORMATS_THREEMF_MESHES_H
#define LOAD_FORMATS_THREEMF_MESHES_H

#include "load/formats/threemf/document.h"

// Fills in the object's parts, one for each surface, and frees its vertices and triangles. The error names
// the file.
bool threemf_make_parts(threemf_document *document, threemf_resource *resource);

#endif
