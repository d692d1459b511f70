// An object as a scene file describes it.
#ifndef LOAD_SCENE_OBJECT_KEYS_H
#define LOAD_SCENE_OBJECT_KEYS_H

#include "load/model.h"
#include "load/scene/actor_keys.h"
#include "load/scene/keys.h"
#include "mesh/shapes.h"
#include "scene/placement.h"

// Follows on from shape_kind.
typedef enum object_kind {
    OBJECT_MESH = SHAPE_TORUS + 1,
    OBJECT_GROUP,
    OBJECT_INCLUDE,
    OBJECT_SIMULATION
} object_kind;

#define DEFAULT_SEGMENTS "64"

typedef enum up_axis { UP_Y, UP_Z } up_axis;
typedef enum object_units { UNITS_FILE, UNITS_METERS } object_units;

// Filled by repeat_keys.
typedef struct repetition {
    int count[3];
    vec3 step;
    float turn;
    bool centered;
} repetition;

// Filled by object_keys.
typedef struct object_description {
    int kind; // a shape_kind or an object_kind
    const node *name, *mesh, *children, *include, *material, *lights, *instances, *repeat, *size, *simplify,
        *variant;
    const node *particles, *gas, *liquid, *cloth, *hair, *ragdoll, *scalars;
    int collider; // a collider_kind
    shape_options shape;
    model_options model;
    placement place;
    acting_description acting;
    up_axis up;
    object_units units;
    float unit_scale; // no key: what `units` comes to for its model; 0 changes nothing
    float fit, lod;
    bool on_floor;
    bool cast_shadows, receive_shadows;
} object_description;

extern const char *const shape_names[];
extern const key_table instance_keys; // fills a placement
extern const key_table repeat_keys;

#endif
