#include "render/frame.h"

#include "render/rasterize.h"
#include "world/fingerprint.h"

struct tsr_frame {
    tsr_image *images[TSR_LAYER_COUNT];
    tsr_frame_stats stats;
};

tsr_frame *frame_render(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                        const tsr_render_options *options, tsr_error *error) {
    tsr_frame *frame = calloc(1, sizeof *frame);
    if (!frame) {
        error_set(error, "out of memory");
        return NULL;
    }
    const double start = clock_ms();
    arena memory = {0};
    render_request request;
    const bool done = render_request_make(context, &memory, scene, settings, options, &request, error) &&
                      rasterize(context, &request, frame->images, &frame->stats, error);
    arena_free(&memory);
    cache_end_call(&context->cache, CACHE_RENDER);
    if (!done) {
        tsr_frame_free(frame);
        return NULL;
    }
    frame->stats.render_ms = clock_ms() - start - frame->stats.ao_ms - frame->stats.shadow_ms;
    return frame;
}

tsr_frame *tsr_render(tsr_context *context, const tsr_scene *scene, const tsr_render_options *options,
                      tsr_error *error) {
    const tsr_render_options defaults = tsr_default_render_options();
    return frame_render(context, scene, &scene->settings, options ? options : &defaults, error);
}

bool frame_fingerprint(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                       const tsr_render_options *options, uint64_t *hash, tsr_error *error) {
    arena memory = {0};
    render_request request;
    const bool done = render_request_make(context, &memory, scene, settings, options, &request, error) &&
                      world_whole_fingerprint(context, request.world, hash, error);
    if (done) {
        request.settings.image.size_given = request.settings.image.culling = false; // these change no pixel
        *hash = hash_bytes(hash_pair(*hash, camera_fingerprint(&request.camera)), &request.settings,
                           sizeof request.settings);
    }
    arena_free(&memory);
    cache_end_call(&context->cache, CACHE_RENDER);
    return done;
}

void tsr_frame_free(tsr_frame *frame) {
    for (int layer = 0; frame && layer < TSR_LAYER_COUNT; layer++) {
        tsr_image_free(frame->images[layer]);
    }
    free(frame);
}

const tsr_image *tsr_frame_layer(const tsr_frame *frame, tsr_layer layer) {
    return (unsigned)layer < TSR_LAYER_COUNT ? frame->images[layer] : NULL;
}

const tsr_frame_stats *tsr_frame_statistics(const tsr_frame *frame) {
    return &frame->stats;
}
