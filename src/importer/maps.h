// From the textures of assimp's materials to glTF's.
#ifndef IMPORTER_MAPS_H
#define IMPORTER_MAPS_H

#include "importer/glb.h"

#include <assimp/material.h>

typedef struct aiMaterial imported_material;

// The AI_MATKEY_ macros stand for three arguments.
float number_or(const imported_material *source, const char *key, unsigned type, unsigned index,
                float fallback);

// A glTF textureInfo, or NULL if the material has no such map.
json_t *describe_map(glb *file, const imported_material *source, enum aiTextureType kind, unsigned index);

// The same for the first map of one kind, or else of another.
json_t *find_map(glb *file, const imported_material *source, enum aiTextureType kind,
                 enum aiTextureType other);

#endif
