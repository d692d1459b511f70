// The sections that hold plain settings: `image`, `ambient`, `environment`, `ground` and `test`.
#ifndef LOAD_SCENE_SETTINGS_H
#define LOAD_SCENE_SETTINGS_H

#include "load/scene/loader.h"

// Each section may be NULL.
bool image_section_read(loader *load, const node *section);
bool environment_section_read(loader *load, const node *section);
bool test_section_read(loader *load, const node *section);

// Adds the ground, if there is one, under the instances so far.
bool ground_section_read(loader *load, const node *section);

#endif
