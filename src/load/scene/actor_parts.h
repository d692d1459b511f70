// Reading an actor's clips, joints, morphs, chains and gazes, and finding what they name in its model.
#ifndef LOAD_SCENE_ACTOR_PARTS_H
#define LOAD_SCENE_ACTOR_PARTS_H

#include "load/scene/actor_keys.h"
#include "load/scene/loader.h"

// `player` has its rig already. `up` is the model's, in its own space. Sets `moves` if its pose can change.
bool actor_parts_read(loader *load, const acting_description *acting, vec3 up, actor *player, bool *moves);

// Finds a node by name, or fails with a list of the names that there are.
bool actor_find_joint(loader *load, actor *player, const node *name, uint32_t *index);

#endif
