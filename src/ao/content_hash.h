// Hashes of what a scene holds, wherever it came from: the keys of results that are kept.
#ifndef AO_CONTENT_HASH_H
#define AO_CONTENT_HASH_H

#include "base/context.h"
#include "scene/scene.h"

// Covers all that decides what hides what: triangles, normals, placement, transparency and who casts shadows.
bool hash_scene_geometry(const tsr_context *context, const tsr_scene *scene, uint64_t *hash,
                         tsr_error *error);

// Covers the materials, with their maps and the vertex data that these read.
bool hash_scene_materials(const tsr_context *context, const tsr_scene *scene, uint64_t *hash,
                          tsr_error *error);

// Covers the triangles of one instance's mesh.
bool hash_triangles(const tsr_context *context, const instance *placed, uint64_t *hash, tsr_error *error);

#endif
