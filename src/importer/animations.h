// Clips of node transforms and of morph weights.
#ifndef IMPORTER_ANIMATIONS_H
#define IMPORTER_ANIMATIONS_H

#include "importer/glb.h"

// After the nodes.
void glb_add_animations(glb *file);

#endif
