// KHR_draco_mesh_compression: primitives whose indices and attributes are in a Draco stream.
#ifndef LOAD_FORMATS_GLTF_DRACO_H
#define LOAD_FORMATS_GLTF_DRACO_H

#include "load/formats/gltf/reader.h"

#define GLTF_DRACO "KHR_draco_mesh_compression"

// Decodes the streams of the meshes that have been begun, together.
bool gltf_decode_draco(gltf_reader *reader);

// If the geometry's source has a decoded stream, takes its indices and mode from that, and sets its `draco`.
bool gltf_open_draco(const gltf_reader *reader, gltf_geometry *geometry);

// As gltf_accessor_open for one of the geometry's attributes, which may be in its stream.
bool gltf_open_attribute(const gltf_geometry *geometry, const char *key, unsigned shapes,
                         gltf_accessor *accessor);

#endif
