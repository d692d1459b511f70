// KHR_animation_pointer: channels that name their target by a JSON pointer.
#ifndef LOAD_FORMATS_GLTF_POINTERS_H
#define LOAD_FORMATS_GLTF_POINTERS_H

#include "load/formats/gltf/rig_reader.h"

typedef struct pointer_reader {
    rig_reader *rig;
    json_t *places; // from the name of each group of properties to its first
    ARRAY(float) rest;
    const driver **materials, **lights, **cameras; // by their indices in the file
    const light **shown_lights;                    // likewise; each is NULL unless a node of the scene has it
    const camera **shown_cameras;
    rig_node_drivers *nodes; // by their places in the rig
} pointer_reader;

// Free the reader even if this fails.
bool gltf_pointers_begin(pointer_reader *reader, rig_reader *rig);
void gltf_pointers_free(pointer_reader *reader);

// For any pointer but those to a node's transform and weights. The width stays 0 if nothing that is drawn
// depends on it; `*known` is false if that is because it is not supported.
bool gltf_bind_pointer(pointer_reader *reader, const gltf_object *link, track_binding *binding, bool *known);

// Gives the rig the properties that have been bound, and their drivers.
bool gltf_pointers_finish(const pointer_reader *reader);

#endif
