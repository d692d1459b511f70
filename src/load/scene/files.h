// Scene files as trees, with the files that they include.
#ifndef LOAD_SCENE_FILES_H
#define LOAD_SCENE_FILES_H

#include "load/scene/loader.h"

bool is_scene_file(const char *path);

// The tree of the file that `name` names, with its top-level includes merged in. Until files_close, opening
// the same file again is refused as a cycle.
const node *files_open(loader *load, const node *name);
void files_close(loader *load);

// The same for a scene in memory, as if it were the file at `path`.
const node *files_open_text(loader *load, const char *path, const char *text);

// The tree of a scene that holds just the model that `name` names.
const node *files_wrap_model(loader *load, const node *name);

// Reads a tree's top-level keys, and checks that the names of its objects and lights are unique.
bool files_read_sections(const node *root, scene_sections *sections, tsr_error *error);

#endif
