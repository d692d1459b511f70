// What lets a model move: its nodes, skins, morph targets and clips.
#ifndef SCENE_RIG_H
#define SCENE_RIG_H

#include "mesh/mesh.h"
#include "scene/drivers.h"
#include "scene/skeleton.h"
#include "scene/track.h"

typedef struct rig_skin {
    uint32_t joint_count;
    const uint32_t *nodes;
    const affine *joint_from_mesh;
} rig_skin;

typedef struct joint_influence {
    uint32_t joint; // in the skin
    float weight;
} joint_influence;

// Offsets at full weight; each may be NULL.
typedef struct morph_target {
    const vec3 *positions, *normals, *tangents;
    const float *uvs[MESH_UV_SETS], *colors;
    int color_components; // 3 or 4
} morph_target;

// Its arrays go by the mesh's `sources`.
typedef struct mesh_deformer {
    const mesh *shape;
    uint32_t influence_count;          // for each vertex
    const joint_influence *influences; // heaviest first; a vertex's weights sum to 1
    uint32_t joints_used;              // above every influence's joint
    uint32_t target_count;
    const morph_target *targets;
    bool has_made_normals;  // not the file's, so the targets say nothing of them
    bool has_made_tangents; // likewise
    int tangent_uv_set;
} mesh_deformer;

typedef struct rig_part {
    uint32_t node;
    affine node_from_mesh;
    const mesh_deformer *deformer; // NULL: rigid
    const rig_skin *skin;          // if there is one, the node does not move the part
    uint32_t first_weight;         // of its targets, among the model's
    uint32_t material;             // 1 + its place among the rig's; 0 if it never changes
} rig_part;

typedef struct rig_material {
    const material *loaded;
    const driver *drivers;
} rig_material;

typedef struct rig_node_drivers {
    const driver *light, *camera; // may be NULL
    uint32_t visibility;          // 1 + the property that hides it and all below it while that is 0; 0: none
} rig_node_drivers;

// A pose of the model is a node_pose for each node, then its morph weights, and then its other animated
// properties. A channel's offset is into that.
typedef struct rig_clip {
    const char *name; // never NULL
    track_set channels;
    float duration;
} rig_clip;

typedef struct model_rig {
    skeleton bones;
    const rig_part *parts;                      // one for each of the model's
    const uint32_t *light_nodes, *camera_nodes; // likewise
    const rig_clip *clips;
    uint32_t clip_count;
    uint32_t weight_count;
    const float *rest_weights;
    const char *const *weight_names; // never NULL; several meshes may have a target of one name

    uint32_t property_count; // if it is 0, so is all that follows
    const float *rest_properties;
    const rig_node_drivers *node_drivers; // one for each node
    const rig_material *materials;        // those that change
    uint32_t material_count;
    bool can_hide; // some node has a `visibility`
} model_rig;

static inline size_t rig_weight_offset(const model_rig *rig, size_t weight) {
    return rig->bones.node_count * sizeof(node_pose) + weight * sizeof(float);
}

#endif
