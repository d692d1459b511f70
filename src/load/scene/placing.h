// Moving and copying what an object has added to the scene.
#ifndef LOAD_SCENE_PLACING_H
#define LOAD_SCENE_PLACING_H

#include "load/scene/loader.h"
#include "load/scene/object_keys.h"

// How much the loader's arrays hold at some moment.
typedef struct contents_mark {
    size_t instances, lights, model_lights, model_cameras, actors, links;
} contents_mark;

contents_mark placing_mark(const loader *load);

// Takes everything added since `start` from the object's space to its parent's, once for each copy.
// `origin` goes in as what that is measured from in the first (origins.h), and comes out as the same in the
// second.
bool placing_apply(loader *load, contents_mark start, const node *given, const object_description *object,
                   dvec3 *origin);

void placing_shift(loader *load, contents_mark start, contents_mark end, vec3 offset);

// Refuses a scene that would have this many instances.
bool placing_check_count(const loader *load, double instances, const node *place);
bool placing_check_triangles(const loader *load, double triangles, const node *place);

#endif
