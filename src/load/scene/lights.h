// Lights: those that a scene lists, and the studio rig for one that has none.
#ifndef LOAD_SCENE_LIGHTS_H
#define LOAD_SCENE_LIGHTS_H

#include "load/scene/framing.h"
#include "load/scene/origins.h"

// `list` may be NULL.
bool lights_read(loader *load, const node *list, siblings *group);

// For a scene without a `lights` key: adds its models' lights, or the rig if there are then still none.
bool lights_add_default(loader *load, const scene_sections *sections, const subject *seen);

#endif
