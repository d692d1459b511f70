// A tree for each of a scene's meshes, which its instances share and the next frame or scene inherits.
#ifndef AO_MESH_TREES_H
#define AO_MESH_TREES_H

#include "ao/clusters.h"
#include "scene/scene.h"

typedef struct mesh_tree {
    arena memory;
    uint64_t hash; // of the triangles
    bvh triangles;
    const node_discs *discs; // NULL until they are wanted
    moments whole;
    uint32_t instance; // the first that has this mesh
} mesh_tree;

typedef struct mesh_trees {
    arena memory;
    mesh_tree *items;
    uint32_t count;
    const mesh_tree **of_instance; // NULL for lines and points
} mesh_trees;

// Takes the trees that it can use out of `earlier`, which may be NULL and is then good only for freeing.
bool mesh_trees_create(const tsr_context *context, const tsr_scene *scene, mesh_trees *earlier,
                       mesh_trees *trees, tsr_error *error);

// Builds what is missing.
bool mesh_trees_complete(const tsr_context *context, const tsr_scene *scene, mesh_trees *trees,
                         bool with_discs, tsr_error *error);

void mesh_trees_free(mesh_trees *trees);

#endif
