// The node tree. glTF allows a node one mesh and one skin, so each of assimp's meshes hangs on a child of its
// own.
#ifndef IMPORTER_NODES_H
#define IMPORTER_NODES_H

#include "importer/glb.h"

void glb_add_nodes(glb *file);

#endif
