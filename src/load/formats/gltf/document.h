// Opening a glTF file: the GLB container, the JSON, the version and extensions, and the buffers.
#ifndef LOAD_FORMATS_GLTF_DOCUMENT_H
#define LOAD_FORMATS_GLTF_DOCUMENT_H

#include "load/formats/gltf/fields.h"

typedef struct gltf_view {
    file_contents data;
    size_t stride; // 0: tightly packed
} gltf_view;

// The file is JSON or GLB, by its content, and must outlast the document. Close the document even if this
// fails.
bool gltf_open(gltf_document *document, model_draft *draft, file_contents file);
void gltf_close(gltf_document *document);

// The bytes of the buffer view that `owner` must name in its "bufferView".
bool gltf_read_view(const gltf_object *owner, gltf_view *view);

#endif
