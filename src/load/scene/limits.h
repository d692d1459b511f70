// Bounds on scene files, set above real use. docs/limits.md lists them.
#ifndef LOAD_SCENE_LIMITS_H
#define LOAD_SCENE_LIMITS_H

enum {
    SCENE_MAX_FILE_BYTES = 32 << 20,
    SCENE_MAX_NESTING = 64,             // of lists and maps, of groups and includes, and of base materials
    SCENE_MAX_VALUES = 2 * 1000 * 1000, // in a file, with its aliases and includes expanded
    SCENE_MAX_FILES = 1024,
    SCENE_MAX_OBJECTS = 250 * 1000,
    SCENE_MAX_INSTANCES = 4 * 1000 * 1000,
    SCENE_MAX_MOTION_LINKS = 2 * 1000 * 1000, // for each moving thing, one more than its keyed transforms
    SCENE_MAX_POSED = 50 * 1000 * 1000,       // nodes and deformed vertices, in all posed objects together
    SCENE_MAX_CLIPS = 64,                     // blended on one object
    SCENE_MAX_CONTROLS = 1024, // on one object, in each of `joints`, `morphs`, `ik` and `look_at`
    SCENE_MAX_LIGHTS = 65536,
    SCENE_MAX_SHAPE_TRIANGLES = 16 * 1000 * 1000, // in all the different built-in shapes together
};

// Counting every instance.
#define SCENE_MAX_TRIANGLES 4000000000U

// The square of any number between these is still a normal float.
#define SCENE_MAX_NUMBER 1e15
#define SCENE_MIN_POSITIVE 1e-15

#endif
