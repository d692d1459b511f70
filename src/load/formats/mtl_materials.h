// From MTL's classic terms to metallic-roughness. docs/formats.md gives the same rules for users.
#ifndef LOAD_FORMATS_MTL_MATERIALS_H
#define LOAD_FORMATS_MTL_MATERIALS_H

#include "load/formats/mtl.h"

// Reads the files, and gives a material for each entry, with its maps loaded.
const material *mtl_materials(mtl_library *library, const raw_mesh *raw);

#endif
