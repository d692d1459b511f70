// What the caller asks of one render, checked and in the renderer's own terms.
#ifndef RENDER_REQUEST_H
#define RENDER_REQUEST_H

#include "raster/tile.h"
#include "tessera/render.h"
#include "world/world.h"

typedef struct render_request {
    const world *world;
    render_settings settings;
    camera camera;
    pixel_rectangle crop;
    const tsr_render_options *options; // for the layers and their types
} render_request;

// Poses the scene in `memory`. The options' camera and size take the place of the scene's and the settings'.
bool render_request_make(tsr_context *context, arena *memory, const tsr_scene *scene,
                         const render_settings *settings, const tsr_render_options *options,
                         render_request *request, tsr_error *error);

#endif
