// Elements of a binary PLY file whose records all have one size.
#ifndef LOAD_FORMATS_PLY_TABLE_H
#define LOAD_FORMATS_PLY_TABLE_H

#include "load/formats/ply_file.h"

// Whether the element that begins `rest` is a table; if so, sets its layout.
bool ply_find_table(const ply_file *file, ply_element *element, span rest, pool *workers);

// False if the chunk has to be read a record at a time, which also finds the words for a fault in it.
bool ply_read_table_chunk(const ply_file *file, const ply_element *element, size_t index);

// NULL if it has none.
const ply_property *ply_corner_list(const ply_element *element);

#endif
