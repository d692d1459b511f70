// What the readers of skins, morph targets and animations share.
#ifndef LOAD_FORMATS_GLTF_RIG_READER_H
#define LOAD_FORMATS_GLTF_RIG_READER_H

#include "load/formats/gltf/reader.h"
#include "scene/rig.h"

// Of keys, skins and morph targets together, once unpacked.
#define GLTF_MAX_RIG_BYTES ((size_t)1 << 31)

// Where a node of the file is in the rig.
typedef struct rig_place {
    uint32_t node;
    uint32_t first_weight, weight_count;
} rig_place;

typedef struct rig_reader {
    gltf_reader *file;
    model_rig *rig;
    skeleton_node *nodes;
    rig_place *places;
    rig_part *parts;
    const float **accessors; // each is NULL until it is first used
    bool *ordered;           // for each accessor: it has been checked as a list of times
    size_t bytes;
} rig_reader;

// In the model's memory, within GLTF_MAX_RIG_BYTES.
void *gltf_rig_allocate(rig_reader *reader, size_t count, size_t size);

// All of an accessor, in the model's memory.
const float *gltf_rig_floats(rig_reader *reader, const gltf_accessor *accessor);

// The object's name, or else its index as text.
const char *gltf_rig_name(const gltf_object *object, size_t index);

#endif
