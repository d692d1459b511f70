// The keys with which an object plays and poses its model.
#ifndef LOAD_SCENE_ACTOR_KEYS_H
#define LOAD_SCENE_ACTOR_KEYS_H

#include "load/scene/keys.h"
#include "scene/actor.h"

// Part of what object_keys fills.
typedef struct acting_description {
    const node *clip, *clips, *root_joint, *joints, *morphs, *ik, *look_at;
    root_motion root_motion;
    skinning_method skinning;
} acting_description;

// Filled by clip_keys.
typedef struct clip_description {
    clip_layer layer;
    const node *name;
} clip_description;

// Filled by ik_keys.
typedef struct ik_description {
    ik_chain chain;
    const node *joint, *from;
} ik_description;

// Filled by look_at_keys.
typedef struct look_at_description {
    gaze look;
    const node *joint;
} look_at_description;

extern const key_table clip_keys;
extern const key_table joint_keys; // fills a joint_control
extern const key_table ik_keys;
extern const key_table look_at_keys;
extern const key_form morphs_form;

#endif
