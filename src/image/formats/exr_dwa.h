// OpenEXR's DWAA and DWAB compression. Its C library reads them only from version 3.2, and then, like its C++
// library, with a cosine transform that rounds by instruction set.
#ifndef IMAGE_FORMATS_EXR_DWA_H
#define IMAGE_FORMATS_EXR_DWA_H

#include "image/formats/exr_chunk.h"

// What the chunks of a file share. It starts as NULL; free it with free.
typedef struct dwa_tables dwa_tables;

// Fills exr_chunk_size(chunk) bytes.
bool exr_dwa_unpack(dwa_tables **tables, const exr_chunk *chunk, byte_span packed, uint8_t *unpacked,
                    tsr_error *error);

#endif
