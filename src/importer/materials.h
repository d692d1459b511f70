// From assimp's materials to glTF's. Maps that glTF has no place for go in "extras".
#ifndef IMPORTER_MATERIALS_H
#define IMPORTER_MATERIALS_H

#include "importer/glb.h"

void glb_add_materials(glb *file);

// After them. Under vertex colours, a default grey becomes white.
json_int_t glb_material_of(glb *file, const struct aiMesh *shape);

#endif
