// Reads the model parts of a 3MF file into its document.
#ifndef LOAD_FORMATS_THREEMF_PARTS_H
#define LOAD_FORMATS_THREEMF_PARTS_H

#include "load/formats/threemf/document.h"

// The part that the package's relationships name, which has the build and the unit.
bool threemf_read_root(threemf_document *document, package_part *root);

// Reads the part that the object is in, unless that has been done, and sets placement->object.
bool threemf_look_up(threemf_document *document, threemf_placement *placement);

#endif
