// The object tree: shapes, models, groups and includes become instances.
#ifndef LOAD_SCENE_OBJECTS_H
#define LOAD_SCENE_OBJECTS_H

#include "load/scene/loader.h"

// Adds the lights and objects of the file that the user named.
bool objects_read(loader *load, const scene_sections *sections);

#endif
