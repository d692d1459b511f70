// A model's tree of nodes. Those that a skin names are its joints.
#ifndef SCENE_SKELETON_H
#define SCENE_SKELETON_H

#include "base/quaternion.h"

#define NO_NODE UINT32_MAX

// Scale, then rotation, then translation, into the parent's space.
typedef struct node_pose {
    vec3 translation;
    quaternion rotation;
    vec3 scale;
} node_pose;

typedef struct skeleton_node {
    const char *name; // never NULL
    uint32_t parent;  // an earlier node, or NO_NODE
    bool is_joint;
    node_pose rest;
} skeleton_node;

typedef struct skeleton {
    const skeleton_node *nodes;
    uint32_t node_count;
} skeleton;

static inline affine affine_from_pose(node_pose pose) {
    const quaternion q = pose.rotation;
    return affine_from_parts(pose.translation, (vec4){q.x, q.y, q.z, q.w}, pose.scale);
}

#endif
