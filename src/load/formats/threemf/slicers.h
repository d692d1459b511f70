// A slicer's project keeps its modifiers, support blockers and negative volumes among its meshes. Only its
// own settings tell them from what is printed.
#ifndef LOAD_FORMATS_THREEMF_SLICERS_H
#define LOAD_FORMATS_THREEMF_SLICERS_H

#include "load/formats/threemf/document.h"

// Hides them, in the objects of the root part.
bool threemf_hide_slicer_volumes(threemf_document *document, package_part root);

#endif
