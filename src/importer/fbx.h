// What assimp 5.2 passes over in FBX files.
#ifndef IMPORTER_FBX_H
#define IMPORTER_FBX_H

#include "importer/source.h"

// Has assimp keep each node's "Visibility" and "Visibility Inheritance" as metadata. Other files stay as they
// are.
void fbx_expose_visibility(const source_file *source);

#endif
