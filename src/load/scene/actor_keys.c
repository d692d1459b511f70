#include "load/scene/actor_keys.h"

#include "load/scene/values.h"

#define LAYER_KEY(member, type) KEY(#member, type, clip_description, layer.member)

static const key clip[] = {
    {KEY("name", KEY_TEXT, clip_description, name), .otherwise = "the model's first clip",
     .help = "A clip's name, its index from 0, or `none`."},
    {LAYER_KEY(speed, KEY_NUMBER), RANGE(-1000, 1000), .initial = "1",
     .help = "Below 0, it plays backwards."},
    {LAYER_KEY(offset, KEY_NUMBER), RANGE(-1e6, 1e6), .initial = "0",
     .help = "How many seconds into the clip it is at time 0."},
    {LAYER_KEY(loop, KEY_BOOL), .initial = "true", .help = "Whether it repeats, or holds its last pose."},
    {LAYER_KEY(weight, KEY_NUMBER), RANGE(0, 1000), .keyable = true, .initial = "1",
     .help =
         "Its share of a blend. Where weights sum to less than 1, the rest pose makes up the difference."},
};

const key_table clip_keys = {
    .name = "clip", .noun = "a clip", .help = "One of a model's animations.", KEYS(clip), .shorthand = true};

#define JOINT_KEY(name, member, type) KEY(name, type, joint_control, member)

static const key joint[] = {
    {JOINT_KEY("rotate", rotate, KEY_VECTOR), .keyable = true, .initial = "[0, 0, 0]",
     .help = "Degrees about the joint's own X, then Y, then Z."},
    {JOINT_KEY("translate", translate, KEY_VECTOR), .keyable = true, .initial = "[0, 0, 0]",
     .help = "In its parent's space."},
    {JOINT_KEY("scale", scale, KEY_TRIPLE), .keyable = true, .initial = "1", .help = "Along its own axes."},
    {JOINT_KEY("min", least, KEY_VECTOR), RANGE(-360, 360), .initial = "[-360, -360, -360]",
     .help = "The least degrees from the rest pose, about X, Y and Z, that `ik` may turn it to."},
    {JOINT_KEY("max", most, KEY_VECTOR), RANGE(-360, 360), .initial = "[360, 360, 360]",
     .help = "The most. A hinge has 0 in both for two of its axes."},
};

static bool check_limits(void *target, const node *given, tsr_error *error) {
    const joint_control *control = target;
    return vec3_largest(vec3_subtract(control->least, control->most)) <= 0 ||
           FAIL_AT(node_find(given, "min"), error, "a joint's 'min' is above its 'max'");
}

const key_table joint_keys = {
    .name = "joint",
    .noun = "a joint",
    .help = "A change to a joint, or to any other node of a model, on top of the clips.",
    KEYS(joint),
    .finish = check_limits,
};

static bool require_joint_and_target(void *target, const node *given, tsr_error *error) {
    (void)target;
    return (node_find(given, "joint") && node_find(given, "target")) ||
           FAIL_AT(given, error, "both a 'joint' and a 'target' are needed here");
}

static const key ik[] = {
    {KEY("joint", KEY_TEXT, ik_description, joint), .otherwise = "required",
     .help = "The tip of the chain, such as a hand."},
    {KEY("from", KEY_TEXT, ik_description, from), .otherwise = "the second joint above the tip",
     .help = "The highest joint that may turn."},
    {KEY("target", KEY_VECTOR, ik_description, chain.target), .keyable = true, .otherwise = "required",
     .help = "Where the tip should be, in world space."},
    {KEY("weight", KEY_NUMBER, ik_description, chain.weight), RANGE(0, 1), .keyable = true, .initial = "1",
     .help = "From the pose without it, at 0, to the one that reaches."},
};

const key_table ik_keys = {
    .name = "ik",
    .noun = "an 'ik' chain",
    .help = "Inverse kinematics: turns a chain of joints, within their `min` and `max`, to reach a point.",
    KEYS(ik),
    .finish = require_joint_and_target,
};

#define LOOK_KEY(member, type) KEY(#member, type, look_at_description, look.member)

static const key look_at[] = {
    {KEY("joint", KEY_TEXT, look_at_description, joint), .otherwise = "required",
     .help = "Such as a head or an eye."},
    {LOOK_KEY(target, KEY_VECTOR), .keyable = true, .otherwise = "required",
     .help = "What it looks at, in world space."},
    {LOOK_KEY(forward, KEY_DIRECTION), .initial = "[0, 0, 1]",
     .help = "Where it faces in the rest pose, in the model's space."},
    {LOOK_KEY(max_angle, KEY_NUMBER), RANGE(0, 180), .initial = "80",
     .help = "The most degrees that it turns."},
    {LOOK_KEY(weight, KEY_NUMBER), RANGE(0, 1), .keyable = true, .initial = "1",
     .help = "The share of the turn that it makes."},
};

const key_table look_at_keys = {
    .name = "look_at",
    .noun = "'look_at'",
    .help = "Turns a joint to face a point, without rolling it.",
    KEYS(look_at),
    .finish = require_joint_and_target,
};

static bool keep_morphs(const key *declared, const node *value, void *field, tsr_error *error) {
    *(const node **)field = value;
    return value->kind == NODE_MAP || value_refuse(declared, value, error);
}

const key_form morphs_form = {"names, each: a number, or keyframes",
                              "{\"type\": \"object\", \"additionalProperties\": {\"anyOf\": [{\"type\": "
                              "\"number\"}, {\"$ref\": \"#/$defs/keyframes\"}]}}",
                              keep_morphs};
