// What assimp gets wrong in 3DS files. It draws hidden objects, and smooths a face of smoothing group 0 with
// all its neighbours, where the format means with none.
#ifndef IMPORTER_THREE_DS_H
#define IMPORTER_THREE_DS_H

#include "importer/source.h"

// Takes hidden objects out, and moves the faces of group 0 to a group that no other face has. Other files
// stay as they are.
//
// assimp sorts faces by material, so to tell which they were it must also read the copy that this returns, in
// which they are collapsed to a point. The copy has no bytes if there are none.
source_file three_ds_amend(const source_file *source);

// Makes the faces flat that are points in `marked`. Both scenes are as assimp read them, with no vertex
// shared.
void three_ds_flatten(const imported_scene *scene, const imported_scene *marked);

#endif
