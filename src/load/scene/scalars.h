// An object's `scalars`: a number at each vertex or face, shown through a colour map. The numbers are loaded
// as the u of texture coordinates, so that they, and not their colours, are interpolated.
#ifndef LOAD_SCENE_SCALARS_H
#define LOAD_SCENE_SCALARS_H

#include "load/model.h"
#include "load/scene/loader.h"

extern const key_table scalars_keys;

// Asks the model's reader for them.
bool scalars_request(const node *given, model_options *options, tsr_error *error);

// Gives the instances from `first` on a material that shows them, and notes the colour bar.
bool scalars_apply(loader *load, const node *given, size_t first);

#endif
