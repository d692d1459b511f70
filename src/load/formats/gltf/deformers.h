// glTF's skins, the joints and weights of vertices, and morph targets.
#ifndef LOAD_FORMATS_GLTF_DEFORMERS_H
#define LOAD_FORMATS_GLTF_DEFORMERS_H

#include "load/formats/gltf/rig_reader.h"

// NULL on failure.
const mesh_deformer *gltf_read_deformer(rig_reader *reader, const gltf_geometry *geometry);
const rig_skin *gltf_read_skin(rig_reader *reader, const gltf_object *given);

#endif
