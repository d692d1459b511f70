// Coordinates far from the origin, where a float has steps of half a metre.
//
// What an object adds to the scene is measured from an *origin* of its own: a point of its parent's space, in
// doubles, which is zero for all that is near. Siblings that lie together are then moved to one origin, which
// their group hands on, and the last one is the scene's. So only differences are ever rounded.
#ifndef LOAD_SCENE_ORIGINS_H
#define LOAD_SCENE_ORIGINS_H

#include "base/bulk.h"
#include "load/scene/placing.h"

typedef struct sibling {
    contents_mark start, end;
    dvec3 origin;
} sibling;

// What has been added to one space. Starts as {0}.
typedef struct siblings {
    ARRAY(sibling) runs; // neighbours with the same origin are one run
} siblings;

// For all that has been added since `start`.
bool siblings_add(loader *load, siblings *group, contents_mark start, dvec3 origin);

// The origin of the siblings' geometry, if it lies together; else zero.
dvec3 siblings_origin(const siblings *group);

// The same for the top of the scene, where what matters is what the camera is near.
dvec3 siblings_scene_origin(const loader *load, const siblings *group, const node *camera_section);

// Measures them all from this origin.
void siblings_gather(loader *load, const siblings *group, dvec3 origin);

// The origin for what stands at this place: near it, or zero.
dvec3 origin_for(dvec3 place);

// The same for things at several places, if they lie together.
dvec3 origin_of_places(box places);

// The point that a key of `map` has, whether as a vector, as its first keyframe or as a matrix's translation.
// Zero if it has none, or one that is not well formed.
dvec3 node_point(const node *map, const char *name);

// Takes `origin` from every point of a key, if the map has it. NULL when memory runs out.
const node *node_measured_from(loader *load, const node *map, const char *name, dvec3 origin);

#endif
