// tessera-assimp: reads a model with assimp and writes it as GLB. It is a program of its own so that assimp's
// crashes, hangs and appetite for memory stay out of the renderer, whose side is load/formats/imported.c.
//
// Its output is any number of lines "warning: ...", and then either a line "error: ..." or the GLB. Whatever
// fails ends the program, so nothing here returns an error or frees memory.
#ifndef IMPORTER_IMPORTER_H
#define IMPORTER_IMPORTER_H

#include "base/arena.h"
#include "base/array.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>
#include <jansson.h>
#include <stdint.h>

typedef struct aiScene imported_scene;

// A GLB while it is being put together. Meshes and materials keep assimp's indices.
typedef struct glb {
    const imported_scene *scene;
    json_t *root;
    ARRAY(char) binary;
    json_t *node_places;  // from each name to the first node that has it
    json_t *mesh_holders; // for each of assimp's nodes that has meshes, by name, the nodes that show them
    json_t *image_places; // from each texture's path
} glb;

void importer_warn(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void importer_fail(const char *format, ...) PRINTF_LIKE(1);

// What assimp says when it runs out of memory, and so what we do.
#define OUT_OF_MEMORY "std::bad_alloc"

// Zeroed, and never NULL.
void *importer_allocate(size_t count, size_t size);

// Opens only regular files, and with a `folder` only those within it.
struct aiFileIO importer_files(char *folder);

glb glb_begin(const imported_scene *scene);
void glb_write(glb *file);

// Each of these returns the new entry's index. `type` is "SCALAR", "VEC3" and so on.
json_int_t glb_add(glb *file, const char *collection, json_t *entry);
json_int_t glb_add_view(glb *file, const void *bytes, size_t size);
json_int_t glb_add_floats(glb *file, const char *type, int width, const float *values, size_t count);
json_int_t glb_add_integers(glb *file, const char *type, int width, const uint32_t *values, size_t count);

json_t *glb_entry(const glb *file, const char *collection, json_int_t index);
json_t *glb_numbers(const float *values, size_t count);
#define GLB_NUMBERS(...) glb_numbers((const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))

// By columns, as glTF has them.
void glb_matrix(const struct aiMatrix4x4 *matrix, float columns[16]);

// In this order.
void glb_add_materials(glb *file);
void glb_add_nodes(glb *file);
void glb_add_meshes(glb *file);
void glb_add_animations(glb *file);

#endif
