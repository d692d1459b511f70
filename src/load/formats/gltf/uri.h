// glTF's URIs: percent-encoded paths, and data written in place.
#ifndef LOAD_FORMATS_GLTF_URI_H
#define LOAD_FORMATS_GLTF_URI_H

#include "load/formats/gltf/fields.h"

// What the "uri" of `owner` stands for: either a `path`, or the `data` that it holds itself.
bool gltf_resolve_uri(const gltf_object *owner, const char **path, file_contents *data);

#endif
