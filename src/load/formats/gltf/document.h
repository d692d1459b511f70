// Opening a glTF file: the GLB container, the JSON, the version and extensions, and the buffers.
#ifndef LOAD_FORMATS_GLTF_DOCUMENT_H
#define LOAD_FORMATS_GLTF_DOCUMENT_H

#include "load/formats/gltf/fields.h"

// The file is JSON or GLB, by its content, and must outlast the document. Close the document even if this
// fails.
bool gltf_open(gltf_document *document, model_draft *draft, file_contents file);
void gltf_close(gltf_document *document);

#endif
