// The renderer's front door within the library: tsr_render, with settings of the caller's own.
#ifndef RENDER_FRAME_H
#define RENDER_FRAME_H

#include "scene/scene.h"
#include "tessera/render.h"

tsr_frame *frame_render(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                        const tsr_render_options *options, tsr_error *error);

// Of the world, the camera and the settings that such a render would have. It leaves out billboards, and the
// meshes that stand in for an instance's own.
bool frame_fingerprint(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                       const tsr_render_options *options, uint64_t *hash, tsr_error *error);

// Which part of which picture a frame is. All zero unless its options named a shard.
typedef struct frame_shard {
    int number, count;
    int top; // the crop's
    uint64_t fingerprint;
} frame_shard;

const frame_shard *frame_shard_of(const tsr_frame *frame);

#endif
