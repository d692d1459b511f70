// The model's file, and what its format and its exporter mean by the things that assimp passes on as they
// are.
#ifndef IMPORTER_SOURCE_H
#define IMPORTER_SOURCE_H

#include <assimp/scene.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct aiScene imported_scene;

// assimp reads these bytes in place of the file, so they can be amended first. A NUL follows them.
typedef struct source_file {
    const char *path;
    char *bytes;
    size_t size;
} source_file;

typedef struct source_traits {
    bool is_fbx, is_3ds, is_from_blender;
    bool has_srgb_materials; // vertex colours are sRGB in every format
    double meters_per_unit;  // 0: unknown
    json_t *hidden_nodes;    // a set of names, or NULL
} source_traits;

static inline bool is_blender_fbx(const source_traits *traits) {
    return traits->is_fbx && traits->is_from_blender;
}

source_file source_read(const char *path);

// The first place from `from` on that has these bytes, or NULL.
char *source_find(const source_file *source, const char *from, const char *bytes, size_t size);
#define SOURCE_FIND(source, from, literal) source_find(source, from, literal, sizeof(literal) - 1)

source_traits source_traits_of(const source_file *source, const imported_scene *scene);

// For a number or a truth value of any type. `data` may be NULL.
double metadata_or(const struct aiMetadata *data, const char *key, double fallback);

#endif
