// Loading scenes and models.
#ifndef TESSERA_SCENE_H
#define TESSERA_SCENE_H

#include "context.h"

// Immutable once loaded.
typedef struct tsr_scene tsr_scene;

// Loads a scene file, or a model as a scene that holds just that model. Each override is "KEY=VALUE", as
// for --set; later ones win.
TSR_API tsr_scene *tsr_scene_load(tsr_context *context, const char *path, const char *const *overrides,
                                  size_t override_count, tsr_error *error);
TSR_API void tsr_scene_free(tsr_scene *scene);

#endif
