// A loaded scene: plain data, with groups, includes and defaults all resolved.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/affine.h"
#include "mesh/mesh.h"
#include "scene/ao_settings.h"
#include "scene/camera.h"
#include "scene/image_settings.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/test_settings.h"
#include "tessera/scene.h"

// One mesh in one place. Instances share meshes and materials.
typedef struct instance {
    const mesh *mesh; // never empty, but for a simulation's stand-in
    const material *material;
    affine world_from_object;
    uint32_t object_id; // as in the id layer
    bool casts_shadows, receives_shadows;
    uint8_t collider;                       // a collider_kind
    const struct simulation *simulation;    // when not NULL, `mesh` is a stand-in with vertices but no points
    const struct displaced_mesh *displaced; // when not NULL, `mesh` is its shape
    const struct detail_chain *levels;      // simpler stand-ins for `mesh`; may be NULL
    float level_error;                      // how many pixels a stand-in may be off by
    motion motion;
    bool deforms; // its mesh changes with time
} instance;

static inline bool instance_moves(const instance *placed) {
    return placed->motion.link || placed->deforms;
}

// An entry of the scene file's object tree. Its id is 1 + its index.
typedef struct scene_object {
    const char *name;   // may be NULL
    const char *source; // the model's path, the shape's name, or "group"
    uint32_t parent_id; // 0 at the top
    uint32_t instance_count;
    uint64_t triangle_count;
    const struct model_rig *rig; // its model's; may be NULL
} scene_object;

struct tsr_scene {
    arena memory;               // models and textures are on the context's shelf instead
    uint64_t serial;            // differs between the scenes of one context, so that caches can recognise it
    const tsr_context *context; // the one that loaded it
    const char *path;
    image_settings image;
    float fps;
    camera camera;
    ambient_light ambient;
    environment_light environment;
    ao_settings ao;
    test_settings test;

    const light *lights;
    size_t light_count;
    const instance *instances;
    size_t instance_count;
    const scene_object *objects;
    size_t object_count;
    const camera *model_cameras; // those that `camera.from_model` chooses among
    size_t model_camera_count;
    box bounds; // of all instances, in world space

    const struct animation *animation;    // NULL: nothing is keyed or plays a clip
    const struct physics *physics;        // NULL: nothing is simulated
    const struct billboard_cloud *clouds; // only a posed scene has any
    size_t cloud_count;
    box moving_bounds;  // when posed: holds the surfaces that move, and is the same for many frames
    uint64_t pose_hash; // differs between the moments of a scene whose shadow casters differ
};

#endif
