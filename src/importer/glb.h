// The GLB that the importer writes: its lists, buffer and container.
#ifndef IMPORTER_GLB_H
#define IMPORTER_GLB_H

#include "base/arena.h"
#include "base/array.h"
#include "importer/source.h"

#include <stdint.h>

// A GLB while it is being put together. Meshes and materials keep assimp's indices.
typedef struct glb {
    const imported_scene *scene;
    source_traits traits;
    json_t *root;
    ARRAY(char) binary;
    json_t *node_places;     // from each name to the first node that has it
    json_t *mesh_holders;    // for each of assimp's nodes that has meshes, by name, the nodes that show them
    json_t *image_places;    // from each texture's path
    json_int_t *white_twins; // for each material, its copy for meshes with vertex colours, or 0
} glb;

glb glb_begin(const imported_scene *scene, source_traits traits);
void glb_write(glb *file);

// Each of these returns the new entry's index. `type` is "SCALAR", "VEC3" and so on.
json_int_t glb_add(glb *file, const char *collection, json_t *entry);
json_int_t glb_add_view(glb *file, const void *bytes, size_t size);
json_int_t glb_add_floats(glb *file, const char *type, int width, const float *values, size_t count);
json_int_t glb_add_integers(glb *file, const char *type, int width, const uint32_t *values, size_t count);

json_t *glb_entry(const glb *file, const char *collection, json_int_t index);
json_t *glb_numbers(const float *values, size_t count);
#define GLB_NUMBERS(...) glb_numbers((const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))

// From an sRGB value.
float glb_linear(float encoded);

// By columns, as glTF has them.
void glb_matrix(const struct aiMatrix4x4 *matrix, float columns[16]);

#endif
