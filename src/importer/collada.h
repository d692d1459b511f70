// What assimp 5.2 gets wrong in COLLADA files. Other files stay as they are.
#ifndef IMPORTER_COLLADA_H
#define IMPORTER_COLLADA_H

#include "importer/source.h"

// assimp gives a mesh without a material the one whose id sorts first, so Blender's files get a plain one
// there.
void collada_add_default_material(source_file *source);

// The ids of the nodes that Maya's and 3ds Max's exporters mark with <visibility>0</visibility>, or NULL.
json_t *collada_hidden_nodes(const source_file *source);

#endif
