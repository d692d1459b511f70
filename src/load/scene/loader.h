// The state of one scene while it is being loaded, and the stages that fill it.
#ifndef LOAD_SCENE_LOADER_H
#define LOAD_SCENE_LOADER_H

#include "base/context.h"
#include "base/lookup.h"
#include "load/scene/keys.h"
#include "scene/animation.h"

// A file's top-level keys; each is NULL when absent.
typedef struct scene_sections {
    int version;
    const node *include, *image, *camera, *ambient, *environment, *ground, *ao, *path, *physics;
    const node *lights, *materials, *objects, *test;
} scene_sections;

// A file that objects are being read from. Material names are looked for in it, then in those around it.
typedef struct file_scope {
    scene_sections sections;
    uint64_t identity; // differs between scopes that could give a name different meanings
    const struct file_scope *outer;
} file_scope;

// A map that is loaded, with all the others, once every material is known.
typedef struct pending_map {
    material_map *destination;
    const node *file;
    texture_options options;
} pending_map;

// What becomes the scene's animation.
typedef struct loader_motion {
    bool keyed; // anything at all
    float duration;
    box travel; // of all instances over that time; empty if none moves
    box reach;
    uint64_t posed; // counts towards SCENE_MAX_POSED
    ARRAY(motion_link) links;
    ARRAY(actor) actors;
    ARRAY(material_rig) materials;
    const camera_rig *camera;
    track_set ambient, environment;
} loader_motion;

typedef struct loader {
    tsr_context *context;
    const tsr_load_options *options;
    tsr_scene *scene;
    tsr_error *error;
    node_store store;
    struct physics *physics; // the scene gets it only if something is simulated

    // Objects add to these in their own space; each group then moves what its children added.
    ARRAY(instance) instances;
    ARRAY(light) lights;
    ARRAY(light) model_lights; // used only when the scene has no `lights`
    ARRAY(camera) model_cameras;
    loader_motion moves;

    ARRAY(scene_object) objects;
    ARRAY(const node *) object_places; // where each of `objects` was written
    ARRAY(pending_map) maps;
    lookup shared; // files, shapes, models and materials, by what they were made from
    lookup caller_meshes;
    const char *open_files[SCENE_MAX_NESTING]; // the chain of includes, as real paths
    int open_count;
    int files_read;
    bool camera_carries_rig; // if there turns out to be one
} loader;

// Keeps the hashes of different kinds of thing apart in `shared`.
typedef enum shared_kind {
    SHARED_FILE = 1,
    SHARED_REAL_PATH,
    SHARED_SHAPE,
    SHARED_MODEL,
    SHARED_MATERIAL,
    SHARED_DEFINITION,
    SHARED_SIMPLIFIED,
    SHARED_LEVELS,
    SHARED_HEIGHTS,
    SHARED_SOFT_DISC,
} shared_kind;

// A copy of an ARRAY in the scene's memory.
#define LOADER_KEEP(load, array)                                                                             \
    arena_copy(&(load)->scene->memory, (array).items, (array).count, ARRAY_ITEM_SIZE(array), (load)->error)

// A scalar's text in the scene's memory. NULL gives NULL.
static inline bool loader_keep_text(loader *load, const node *scalar, const char **kept) {
    *kept = scalar ? arena_format(&load->scene->memory, load->error, "%s", scalar->text) : NULL;
    return !scalar || *kept;
}

#endif
