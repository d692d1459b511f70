// Scenes written in a test.
#ifndef SUPPORT_SCENES_H
#define SUPPORT_SCENES_H

#include "scene/scene.h"
#include "support/testing.h"

// Writes `yaml` to test.scene.yaml in the scratch folder and loads it, or fails the test. The caller frees
// the scene, before the fixture's context goes.
tsr_scene *fixture_scene(fixture *test, const char *yaml);

// The same with one override, "KEY=VALUE", which may be NULL.
tsr_scene *fixture_scene_with(fixture *test, const char *yaml, const char *override);

// The message with which loading fails; the test fails if it does not.
const char *fixture_scene_error(fixture *test, const char *yaml, const char *override);

#endif
