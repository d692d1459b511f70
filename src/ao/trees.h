// The scene as trees: one for each mesh, shared by its instances, under a tree of instances. Rays and discs
// use the same ones. The context keeps them for as long as later scenes have the same geometry, and a mesh's
// tree for as long as they have that mesh.
#ifndef AO_TREES_H
#define AO_TREES_H

#include "ao/mesh_trees.h"

// What is worked out once about an instance.
typedef struct placement {
    const mesh_tree *tree;    // NULL for lines, for points, and for a transform that leaves no area
    affine world_from_object; // the instance's, but with an inverse
    affine object_from_world; // for directions; subtract the origin above from a point first
    vec3 axis_lengths;        // of that transform
    float most_stretch;       // bounds on the world length of a unit in object space
    float least_stretch;
    float opacity; // the mean
} placement;

// Some of the scene's instances.
typedef struct instance_tree {
    const tsr_scene *scene;
    const placement *placements; // of every instance in the scene
    bvh instances;               // one in each leaf
    const node_discs *discs;     // NULL until they are wanted
    uint64_t geometry_hash;
    bool rays_seek_lights; // so a one-sided face blocks them only if the light sees its front
} instance_tree;

// These are good until the context prepares a tree for another scene.
const instance_tree *shadow_tree_prepare(tsr_context *context, const tsr_scene *scene, tsr_error *error);
const instance_tree *occluder_tree_prepare(tsr_context *context, const tsr_scene *scene, bool with_discs,
                                           tsr_error *error);

// Whether the instance takes away ambient light.
static inline bool instance_occludes(const instance *placed) {
    return placed->mesh->topology == MESH_TRIANGLES && !placed->material->shadow_only;
}

uint64_t trees_bytes(const tsr_context *context);
void trees_forget(tsr_context *context);

#endif
