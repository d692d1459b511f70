// The one table of a material's maps, which loaders, keys and docs all read.
#ifndef SCENE_MATERIAL_MAPS_H
#define SCENE_MATERIAL_MAPS_H

#include "scene/material.h"

typedef struct map_kind {
    // The value that the map multiplies, if a scene's map should show as it is when that is not given.
    const char *factor_key; // may be NULL
    size_t factor_offset;   // in a material: a vec3 for a colour map, else a float
    // Where glTF has it.
    const char *gltf_holder; // an extension, another member of the material, or NULL for the material itself
    const char *gltf_key;    // NULL: nowhere
    texture_channel gltf_channel;

    texture_format format;
} map_kind;

const map_kind *map_kind_of(map_slot slot);

#endif
