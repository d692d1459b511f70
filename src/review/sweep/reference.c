#include "review/sweep/reference.h"

#include "base/cache_folder.h"
#include "image/image.h"
#include "render/frame.h"

#include <string.h>

// The seed is not the default one, so that a path-traced row shares no noise with its reference.
enum { REFERENCE_SEED = 0x5eed, REFERENCE_BOUNCES = 64, PROBE_SAMPLES = 2 };

static render_settings reference_settings(const tsr_scene *scene, reference_method method) {
    render_settings settings = scene->settings;
    if (method.truth == TSR_TRUTH_AO) {
        settings.ao = ao_reference_settings(settings.ao);
        return settings;
    }
    settings.ao = (ao_settings){.method = AO_NONE};
    settings.image.integrator = INTEGRATOR_PATH;
    settings.image.samples = 1; // for the mask
    settings.path =
        (path_settings){.samples = method.samples, .seed = REFERENCE_SEED, .bounces = REFERENCE_BOUNCES};
    return settings;
}

bool content_key(tsr_context *context, const tsr_scene *scene, reference_method method, uint64_t *key,
                 tsr_error *error) {
    const tsr_render_options options = tsr_default_render_options();
    const render_settings settings = reference_settings(scene, method);
    return frame_fingerprint(context, scene, &settings, &options, key, error);
}

tsr_frame *render_cold(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                       unsigned layers, tsr_error *error) {
    tsr_render_options options = tsr_default_render_options();
    options.layers = layers;
    options.color_type = TSR_UINT8;
    options.layer_type = TSR_FLOAT;

    const char *cache_folder = context->options.cache_folder;
    context->options.cache_folder = NULL;
    tsr_context_trim(context, 0);
    tsr_frame *frame = frame_render(context, scene, settings, &options, error);
    context->options.cache_folder = cache_folder;
    return frame;
}

// Whatever the content's hash leaves out, such as billboards or a level of detail, shows in a quick picture.
// For path tracing that picture is the whole key: the content also says how the rasterizer is to make its
// shadows, and rows that differ in that must share their reference.
bool reference_key(tsr_context *context, const tsr_scene *scene, reference_method method, uint64_t *key,
                   tsr_error *error) {
    render_settings quick = reference_settings(scene, (reference_method){method.truth, PROBE_SAMPLES});
    quick.ao = (ao_settings){.method = AO_NONE};
    *key = 0;
    tsr_frame *frame = method.truth == TSR_TRUTH_PATH || content_key(context, scene, method, key, error)
                           ? render_cold(context, scene, &quick, 1U << TSR_LAYER_DEPTH, error)
                           : NULL;
    if (!frame) {
        return false;
    }
    *key = hash_pair(hash_pair(*key, tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR))),
                     tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_DEPTH)));
    tsr_frame_free(frame);
    return true;
}

// A cache entry is this, then the reference's AO, its surface mask and its colours.
typedef struct entry_header {
    int32_t width, height, color_channels;
} entry_header;

static size_t entry_size(entry_header header) {
    const size_t pixels = (size_t)header.width * (size_t)header.height;
    return sizeof header + pixels * (sizeof(float) + 1 + (size_t)header.color_channels);
}

static uint8_t *allocate(arena *memory, entry_header header, traced_reference *reference, tsr_error *error) {
    uint8_t *entry = ARENA_NEW(memory, uint8_t, entry_size(header), error);
    if (entry) {
        memcpy(entry, &header, sizeof header);
        reference->ao =
            (tsr_image){header.width, header.height, 1, TSR_FLOAT, TSR_PIXEL_REVISION, entry + sizeof header};
        const size_t pixels = image_pixel_count(&reference->ao);
        reference->surface = entry + sizeof header + pixels * sizeof(float);
        reference->color = (tsr_image){header.width, header.height,      header.color_channels,
                                       TSR_UINT8,    TSR_PIXEL_REVISION, reference->surface + pixels};
    }
    return entry;
}

static bool store(tsr_context *context, arena *memory, cache_key key, const tsr_frame *frame,
                  traced_reference *reference, tsr_error *error) {
    const tsr_image *color = tsr_frame_layer(frame, TSR_LAYER_COLOR);
    const entry_header header = {color->width, color->height, color->channels};
    const uint8_t *entry = allocate(memory, header, reference, error);
    if (!entry) {
        return false;
    }
    const size_t pixels = image_pixel_count(color);
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        reference->surface[pixel] =
            image_value(tsr_frame_layer(frame, TSR_LAYER_ID), pixel, 0) > 0 ? UINT8_MAX : 0;
    }
    memcpy(reference->ao.pixels, tsr_frame_layer(frame, TSR_LAYER_AO)->pixels, pixels * sizeof(float));
    memcpy(reference->color.pixels, color->pixels, pixels * image_pixel_size(color));
    return cache_folder_write(context, key, entry, entry_size(header), error);
}

static bool recall(const tsr_context *context, arena *memory, cache_key key, const image_settings *image,
                   traced_reference *reference) {
    arena scratch = {0};
    file_contents stored;
    entry_header header = {0};
    if (cache_folder_read(context, &scratch, key, &stored) && stored.size >= sizeof header) {
        memcpy(&header, stored.bytes, sizeof header);
    }
    const bool fits = header.width == image->width && header.height == image->height &&
                      (header.color_channels == 3 || header.color_channels == 4) &&
                      stored.size == entry_size(header);
    tsr_error ignored;
    uint8_t *entry = fits ? allocate(memory, header, reference, &ignored) : NULL;
    if (entry) {
        memcpy(entry, stored.bytes, stored.size);
    }
    arena_free(&scratch);
    return entry != NULL;
}

bool reference_get(tsr_context *context, arena *memory, const tsr_scene *scene, reference_method method,
                   uint64_t key, traced_reference *reference, tsr_error *error) {
    uint64_t content = 0;
    if (method.truth == TSR_TRUTH_PATH && !content_key(context, scene, method, &content, error)) {
        return false;
    }
    const cache_key name = {"reference", key ^ content};
    if (recall(context, memory, name, &scene->settings.image, reference)) {
        return true;
    }
    const render_settings traced = reference_settings(scene, method);
    tsr_frame *frame = render_cold(context, scene, &traced, 1U << TSR_LAYER_AO | 1U << TSR_LAYER_ID, error);
    const bool done = frame && store(context, memory, name, frame, reference, error);
    tsr_frame_free(frame);
    return done;
}
