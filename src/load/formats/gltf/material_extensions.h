// The factors of Khronos's material extensions, and KHR_materials_variants.
#ifndef LOAD_FORMATS_GLTF_MATERIAL_EXTENSIONS_H
#define LOAD_FORMATS_GLTF_MATERIAL_EXTENSIONS_H

#include "load/formats/gltf/fields.h"

// What the file leaves out stays as it is in `surface`. A value out of range is moved into it.
void gltf_read_material_extensions(const gltf_object *given, material *surface);

// Gives the draft their names.
bool gltf_read_variants(const gltf_object *root);

// The index of a primitive's material, or GLTF_NONE. `variant` is as in model_options.
size_t gltf_chosen_material(const gltf_object *primitive, uint64_t variant);

typedef struct gltf_factor {
    const char *extension, *key;
    size_t offset, count; // of its floats in a material
    float low, high;
} gltf_factor;

// NULL past the last.
const gltf_factor *gltf_extension_factor(size_t index);

#endif
