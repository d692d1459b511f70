// A loaded scene: plain data that never changes, with groups, includes and defaults all resolved.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/dvector.h"
#include "base/hash.h"
#include "image/color_scale.h"
#include "mesh/mesh.h"
#include "scene/camera.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/settings.h"
#include "scene/test_settings.h"
#include "scene/viewpoint.h"
#include "tessera/scene.h"

// One mesh in one place. Instances share meshes and materials.
BEGIN_UNPADDED
typedef struct instance {
    const mesh *mesh; // never empty, but for a simulation's stand-in
    const material *material;
    const struct simulation *simulation;    // when not NULL, `mesh` is a stand-in with vertices but no points
    const struct displaced_mesh *displaced; // when not NULL, `mesh` is its shape
    const struct detail_chain *levels;      // simpler stand-ins for `mesh`; may be NULL
    float level_error;                      // how many pixels a stand-in may be off by
    affine world_from_object;
    uint32_t object_id; // as in the id layer
    motion motion;
    bool casts_shadows, receives_shadows;
    uint8_t collider; // a collider_kind
    bool deforms;     // its mesh changes with time
} instance;
END_UNPADDED

static inline bool instance_moves(const instance *placed) {
    return placed->motion.link || placed->deforms;
}

static inline bool instance_has_relief(const instance *placed) {
    const material *surface = placed->material;
    const material_map *map = &surface->maps[MAP_HEIGHT];
    return surface->relief != RELIEF_NONE && map->texture && surface->height_scale > 0 &&
           placed->mesh->topology == MESH_TRIANGLES && placed->mesh->uvs[map->uv_set];
}

// An entry of the scene file's object tree. Its id is 1 + its index.
typedef struct scene_object {
    const char *name;   // may be NULL
    const char *source; // the model's path, the shape's name, or "group"
    uint32_t parent_id; // 0 at the top
    uint32_t first_instance, instance_count;
    uint64_t triangle_count;
    const struct model_rig *rig;   // its model's; may be NULL
    uint32_t part_count;           // likewise, or 0
    const char *const *part_names; // each may be NULL
    const struct polygons *faces;  // of its meshes; NULL: they are triangles
} scene_object;

typedef struct color_bar {
    const char *label;
    color_scale scale;
    float low, high;
} color_bar;

struct tsr_scene {
    arena memory;               // it also holds the scene's models and textures in the cache
    uint64_t serial;            // differs between the scenes of one context, so that caches can recognise it
    const tsr_context *context; // the one that loaded it
    const char *path;
    render_settings settings; // for a render that brings none
    dvec3 origin; // of world space, in the scene file's coordinates: zero, unless the scene lies far out
    float fps;
    camera camera;
    viewpoint viewpoint;
    ambient_light ambient;
    environment_light environment;
    test_settings test;
    const tsr_image *photo; // the background; may be NULL
    color_bar *color_bars;
    size_t color_bar_count;

    const light *lights;
    size_t light_count;
    const instance *instances;
    size_t instance_count;
    const scene_object *objects;
    size_t object_count;
    const camera *model_cameras; // those that `camera.from_model` chooses among
    size_t model_camera_count;
    box bounds; // of all instances, in world space

    const struct animation *animation; // NULL: nothing is keyed or plays a clip
    const struct physics *physics;     // NULL: nothing is simulated
};

#endif
