// Model files of every format, loaded again only when their files change.
#ifndef LOAD_MODEL_H
#define LOAD_MODEL_H

#include "base/dvector.h"
#include "base/hash.h"
#include "mesh/edges.h"
#include "scene/camera.h"
#include "scene/light.h"
#include "scene/material.h"

typedef struct model_part {
    const mesh *mesh; // never empty
    const material *material;
    affine model_from_mesh;
    const char *name; // may be NULL
} model_part;

// What a file says of its coordinates.
typedef struct model_space {
    float meters_per_unit; // 0: it does not say
    bool z_is_up;
    dvec3 origin; // of the model's space, in the file's coordinates: zero, unless the model lies far out
} model_space;

// Lights and cameras are in the model's space.
typedef struct model {
    const model_part *parts;
    size_t part_count;
    const light *lights;
    size_t light_count;
    const camera *cameras;
    size_t camera_count;
    const struct model_rig *rig; // NULL for a format without nodes
    model_space space;
    const char *const *variants; // the names of a glTF file's sets of materials
    size_t variant_count;
    const polygons *faces; // NULL unless the options ask for them
} model;

enum { MODEL_PROPERTY_SIZE = 64 };

BEGIN_UNPADDED
typedef struct model_options {
    uint64_t variant; // hash_text of its name, from seed 0; 0: none
    normal_mode normals;
    float crease_angle;
    bool tangents;       // wanted even where the model's own materials need none
    bool skip_materials; // they will be replaced, so neither read nor warn about them
    bool polygons;       // their sides will be drawn
    bool unused;
    char property[MODEL_PROPERTY_SIZE]; // for load/scene/scalars.h; all zero: none
    int scene;                          // which of a glTF file's scenes; -1: its default
} model_options;
END_UNPADDED

// The result is in the cache, and lasts as long as `holder`. Its warnings are given again each time it is
// asked for.
const model *model_load(tsr_context *context, arena *holder, const char *path, model_options options,
                        tsr_error *error);

#endif
