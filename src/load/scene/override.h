// Changes to a scene's tree before it is read: --set, and a test case's `set`.
#ifndef LOAD_SCENE_OVERRIDE_H
#define LOAD_SCENE_OVERRIDE_H

#include "load/scene/node.h"

// Applies every setting of the named test case, whose paths and errors then belong to the scene file.
#define OVERRIDE_TEST_CASE "test.case="

// `assignment` is "KEY=VALUE". A step of KEY into a list is an index or an item's name, and the index past
// the end appends. The value `null` removes the key or item.
bool override_apply(node_store *store, node *root, const char *assignment, tsr_error *error);

#endif
