// glTF's animations.
#ifndef LOAD_FORMATS_GLTF_CLIPS_H
#define LOAD_FORMATS_GLTF_CLIPS_H

#include "load/formats/gltf/rig_reader.h"

bool gltf_read_clips(rig_reader *reader);

#endif
