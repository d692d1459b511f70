// The header of a PLY file.
#ifndef LOAD_FORMATS_PLY_HEADER_H
#define LOAD_FORMATS_PLY_HEADER_H

#include "load/formats/ply_file.h"

// Fills in the file as far as `body`.
bool ply_read_header(ply_file *file, model_draft *draft);

#endif
