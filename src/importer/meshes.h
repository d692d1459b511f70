// Meshes, with their morph targets and skins. After assimp's sorting, each has one kind of primitive.
#ifndef IMPORTER_MESHES_H
#define IMPORTER_MESHES_H

#include "importer/glb.h"

// After the nodes.
void glb_add_meshes(glb *file);

#endif
