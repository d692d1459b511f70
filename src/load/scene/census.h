// Counting what a scene asks for before any of it is made, so that one past a limit is refused at once.
#ifndef LOAD_SCENE_CENSUS_H
#define LOAD_SCENE_CENSUS_H

#include "load/scene/loader.h"

// Follows groups and includes. Models are not opened, so what they add is for the loader to check.
bool census_check(loader *load, const node *objects);

#endif
