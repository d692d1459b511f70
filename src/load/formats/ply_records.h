// The body of a PLY file.
#ifndef LOAD_FORMATS_PLY_RECORDS_H
#define LOAD_FORMATS_PLY_RECORDS_H

#include "load/formats/ply_file.h"

// Skims the body, to find each element's chunks and count the faces.
bool ply_find_chunks(ply_file *file, model_draft *draft);

// Parses an element's chunks, in parallel, into whichever of the file's arrays are there.
bool ply_read_element(ply_file *file, const ply_element *element, model_draft *draft);

// One property of an element that has been read, as each value's x. Faces that were left out have none.
bool ply_read_column(const ply_file *file, const ply_element *element, size_t column, vec2 *values,
                     tsr_error *error);

#endif
