// A list of views while it is being made.
#ifndef LOAD_VIEWS_LIST_H
#define LOAD_VIEWS_LIST_H

#include "base/array.h"
#include "base/context.h"
#include "scene/scene.h"
#include "tessera/camera.h"

struct tsr_views {
    arena memory;
    ARRAY(tsr_view) list;
};

// Adds the frames of a transforms.json. What the file leaves out is the scene's, which may be NULL.
bool transforms_read(const tsr_context *context, const tsr_scene *scene, const char *path, tsr_views *views,
                     tsr_error *error);

#endif
