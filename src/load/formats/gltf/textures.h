// glTF's textures, samplers and images.
#ifndef LOAD_FORMATS_GLTF_TEXTURES_H
#define LOAD_FORMATS_GLTF_TEXTURES_H

#include "load/formats/gltf/reader.h"
#include "scene/drivers.h"

// Asks for the map that `use`, a textureInfo, names; an absent one asks for nothing. The caller fills in the
// material, slot, channel and guess of `wanted`, and this adds the image, the sampler and the placement.
bool gltf_want_map(gltf_reader *reader, const gltf_object *use, wanted_map wanted);

uv_transform_parts gltf_read_uv_transform(const gltf_object *use);

#endif
