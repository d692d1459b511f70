// Models from the arrays of a program that calls the library.
#ifndef LOAD_CALLER_MESH_H
#define LOAD_CALLER_MESH_H

#include "base/lookup.h"
#include "load/model.h"
#include "tessera/scene.h"

// Lists them by name. Refuses meshes without a name, and two with the same one.
bool caller_meshes_index(const tsr_load_options *options, lookup *by_name, tsr_error *error);

// NULL if none has this name.
const tsr_mesh *caller_mesh_find(const lookup *by_name, const char *name);

// The result is in the cache, lasts as long as `holder`, and does not refer to the arrays.
const model *caller_mesh_load(tsr_context *context, arena *holder, const tsr_mesh *given,
                              model_options options, tsr_error *error);

#endif
