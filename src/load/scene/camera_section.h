// The `camera` section. Whatever it leaves open is chosen to frame the subject.
#ifndef LOAD_SCENE_CAMERA_SECTION_H
#define LOAD_SCENE_CAMERA_SECTION_H

#include "load/scene/framing.h"

// `section` may be NULL. The scene's image settings and bounds are already known.
bool camera_section_read(loader *load, const node *section, const subject *seen);

#endif
