// What the caller asks of one render, checked and in the renderer's own terms.
#ifndef RENDER_REQUEST_H
#define RENDER_REQUEST_H

#include "render/inspect/overlay.h"
#include "render/segments.h"

// Where things are one frame later, for the motion layer.
typedef struct next_frame {
    view view;
    const instance **instances; // for each of this frame's; NULL where its points cannot be followed
} next_frame;

typedef struct render_request {
    const tsr_scene *scene; // for what describes the world
    const world *world;
    render_settings settings;
    camera camera;
    view view;
    pixel_rectangle crop;
    pixel_rectangle window; // the whole tiles that hold the crop
    unsigned layers;        // a bit for each, the colour too
    segments segments;      // only if a layer or its labels need them
    next_frame next;        // likewise
    int shard, shard_count; // 1 of 1 is the whole
    const vec4
        *traced;     // if not NULL, the window's colour, on which the rasterizer draws only what has no area
    overlay overlay; // once the frame has prepared it
} render_request;

// Poses the scene in `memory`. The options' camera and size take the place of the scene's and the settings'.
bool render_request_make(tsr_context *context, arena *memory, const tsr_scene *scene,
                         const render_settings *settings, const tsr_render_options *options,
                         render_request *request, tsr_error *error);

// The camera as it is used, with the clip planes that were left open filled in.
tsr_camera render_request_camera(const render_request *request);

#endif
