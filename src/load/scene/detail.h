// Changes to the number of a mesh's triangles: simplification, levels of detail and displacement.
#ifndef LOAD_SCENE_DETAIL_H
#define LOAD_SCENE_DETAIL_H

#include "load/scene/loader.h"
#include "load/scene/object_keys.h"

extern const key_table simplify_keys;

// Applies a shape's or model's `simplify` and `lod` to its instances, which are those from `first` on.
bool detail_reduce(loader *load, const object_description *object, size_t first);

// Displaces every instance whose material asks for it. The maps must be loaded.
bool detail_displace(loader *load);

#endif
