// One property of a PLY file's vertices or faces, as the u of texture coordinates (load/scene/scalars.h).
#ifndef LOAD_FORMATS_PLY_SCALARS_H
#define LOAD_FORMATS_PLY_SCALARS_H

#include "load/formats/ply_file.h"

// After the body has been read. It takes the place of the file's colours and texture coordinates.
bool ply_read_scalars(ply_file *file, model_draft *draft);

#endif
