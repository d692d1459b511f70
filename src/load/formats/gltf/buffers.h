// glTF's buffers and buffer views, with their meshopt compression.
#ifndef LOAD_FORMATS_GLTF_BUFFERS_H
#define LOAD_FORMATS_GLTF_BUFFERS_H

#include "load/formats/gltf/fields.h"

typedef struct gltf_view {
    file_contents data;
    size_t stride; // 0: tightly packed
} gltf_view;

// Reads every buffer, and decodes every compressed view.
bool gltf_read_buffers(gltf_document *document, file_contents binary_chunk);

// The bytes of the buffer view that `owner` must name in its "bufferView".
bool gltf_read_view(const gltf_object *owner, gltf_view *view);

#endif
