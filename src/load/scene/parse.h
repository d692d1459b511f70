// From YAML or JSON text to a tree of nodes.
#ifndef LOAD_SCENE_PARSE_H
#define LOAD_SCENE_PARSE_H

#include "base/file.h"
#include "load/scene/node.h"

// `origin` must outlive the tree. Only a file's nodes have lines and columns.
bool parse_yaml(node_store *store, const char *origin, bool is_file, file_contents text, node *root,
                tsr_error *error);

#endif
