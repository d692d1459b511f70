// Tying instances, lights and cameras to what moves them, as the object tree is flattened.
#ifndef LOAD_SCENE_MOVING_H
#define LOAD_SCENE_MOVING_H

#include "load/scene/placing.h"

// Starts a thing's links, at the transform that it has so far.
bool moving_begin(loader *load, motion *moving, affine transform);

// The same for a light or a camera, whose present place is kept as its own.
bool moving_begin_light(loader *load, light *source, const light_rig *rig);
bool moving_begin_camera(loader *load, camera *view, const camera *unmoved);

// Puts everything that has been added since `start` under a keyed transform.
bool moving_put_under(loader *load, contents_mark start, const keyed_placement *keyed);

// Makes room for this many more links.
bool moving_reserve(loader *load, double links, const node *place);

// Moves a thing's links by a fixed transform. A copy takes a link of its own, from the room made for it.
void moving_move(loader *load, motion *moving, affine transform, bool is_copy);

// Gives the scene its animation, if anything moves. It may be called again when there is more.
bool moving_publish(loader *load);

// The loader's instances, with the moving ones again at moments spread over the animation.
bool moving_sweep(loader *load, const instance **instances, size_t *count);

#endif
