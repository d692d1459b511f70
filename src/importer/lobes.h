// From what assimp reports beyond metallic and roughness to glTF's material extensions.
#ifndef IMPORTER_LOBES_H
#define IMPORTER_LOBES_H

#include "importer/maps.h"

// NULL if the material has none.
json_t *describe_lobes(glb *file, const imported_material *source);

#endif
