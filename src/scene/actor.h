// An object that plays or poses its model. Each `tracks` drives the struct that holds it.
#ifndef SCENE_ACTOR_H
#define SCENE_ACTOR_H

#include "scene/motion.h"
#include "scene/rig.h"

typedef enum skinning_method { SKINNING_LINEAR, SKINNING_DUAL_QUATERNION } skinning_method;
typedef enum root_motion { ROOT_AUTHORED, ROOT_IN_PLACE, ROOT_ACCUMULATE } root_motion;

// At the scene's time t, the clip is at offset + speed * t.
typedef struct clip_layer {
    const rig_clip *clip;
    float speed, offset, weight;
    bool loop;
    track_set tracks;
} clip_layer;

// On top of the clips.
typedef struct joint_control {
    uint32_t node;
    vec3 rotate, translate, scale;
    vec3 least, most; // for inverse kinematics: degrees from the rest pose, about X, then Y, then Z
    track_set tracks;
} joint_control;

// In place of the clips' weight.
typedef struct morph_control {
    uint32_t index; // among the model's weights
    float weight;
    track_set tracks;
} morph_control;

enum { MAX_CHAIN_JOINTS = 64 };

// Turns the `length` nodes above `tip` until it reaches the target.
typedef struct ik_chain {
    uint32_t tip, length;
    vec3 target; // in world space
    float weight;
    track_set tracks;
} ik_chain;

typedef struct gaze {
    uint32_t node;
    vec3 forward, up; // in the node's own space
    vec3 target;      // in world space
    float max_angle, weight;
    track_set tracks;
} gaze;

typedef struct actor {
    const model_rig *rig;
    const skeleton *bones; // the rig's
    uint32_t object_id;
    motion motion; // of the model's space; the object's copies all take the pose of the first
    size_t part_count;

    skinning_method skinning;
    root_motion root_motion;
    uint32_t root; // the node whose travel that is about, unless it is ROOT_AUTHORED
    vec3 root_up;  // unit, in the space of that node's parent

    const clip_layer *layers;
    const joint_control *joints;
    const morph_control *morphs;
    const ik_chain *chains;
    const gaze *gazes;
    size_t layer_count, joint_count, morph_count, chain_count, gaze_count;
    const struct simulation *ragdoll; // may be NULL
} actor;

#endif
