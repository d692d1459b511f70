#include "review/sweep/reference.h"

#include "ao/presets.h"
#include "base/cache_folder.h"
#include "image/image.h"
#include "render/frame.h"

#include <string.h>

static render_settings reference_settings(const tsr_scene *scene) {
    render_settings settings = scene->settings;
    settings.ao = ao_reference_settings(settings.ao);
    return settings;
}

bool content_key(tsr_context *context, const tsr_scene *scene, uint64_t *key, tsr_error *error) {
    const tsr_render_options options = tsr_default_render_options();
    const render_settings settings = reference_settings(scene);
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

// Whatever else a scene can show, such as billboards or a level of detail, shows without AO too.
bool reference_key(tsr_context *context, const tsr_scene *scene, uint64_t *key, tsr_error *error) {
    render_settings plain = scene->settings;
    plain.ao = (ao_settings){.method = AO_NONE};
    tsr_frame *frame = content_key(context, scene, key, error)
                           ? render_cold(context, scene, &plain, 1U << TSR_LAYER_DEPTH, error)
                           : NULL;
    if (!frame) {
        return false;
    }
    *key = hash_pair(hash_pair(*key, tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR))),
                     tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_DEPTH)));
    tsr_frame_free(frame);
    return true;
}

// A cache entry is the reference's AO, then its surface mask, then its colours.
typedef struct entry_layout {
    size_t surface_offset, color_offset, size;
} entry_layout;

static bool allocate(arena *memory, const image_settings *image, traced_reference *reference,
                     entry_layout *layout, tsr_error *error) {
    const size_t pixels = (size_t)image->width * (size_t)image->height;
    const int channels = image->background.w == 0 ? 4 : 3;
    *layout = (entry_layout){pixels * sizeof(float), pixels * (sizeof(float) + 1),
                             pixels * (sizeof(float) + 1 + (size_t)channels)};
    uint8_t *bytes = ARENA_NEW(memory, uint8_t, layout->size, error);
    if (bytes) {
        *reference = (traced_reference){
            .ao = {image->width, image->height, 1, TSR_FLOAT, TSR_PIXEL_REVISION, bytes},
            .surface = bytes + layout->surface_offset,
            .color = {image->width, image->height, channels, TSR_UINT8, TSR_PIXEL_REVISION,
                      bytes + layout->color_offset},
        };
    }
    return bytes != NULL;
}

static bool trace(tsr_context *context, const tsr_scene *scene, entry_layout layout, uint8_t *bytes,
                  tsr_error *error) {
    const render_settings traced = reference_settings(scene);
    tsr_frame *frame = render_cold(context, scene, &traced, 1U << TSR_LAYER_AO | 1U << TSR_LAYER_ID, error);
    if (!frame) {
        return false;
    }
    const tsr_image *ids = tsr_frame_layer(frame, TSR_LAYER_ID);
    for (size_t pixel = 0; pixel < image_pixel_count(ids); pixel++) {
        bytes[layout.surface_offset + pixel] = image_value(ids, pixel, 0) > 0;
    }
    memcpy(bytes, tsr_frame_layer(frame, TSR_LAYER_AO)->pixels, layout.surface_offset);
    memcpy(bytes + layout.color_offset, tsr_frame_layer(frame, TSR_LAYER_COLOR)->pixels,
           layout.size - layout.color_offset);
    tsr_frame_free(frame);
    return true;
}

static bool recall(const tsr_context *context, cache_key key, size_t size, uint8_t *bytes) {
    arena scratch = {0};
    file_contents entry;
    const bool found = cache_folder_read(context, &scratch, key, &entry) && entry.size == size;
    if (found) {
        memcpy(bytes, entry.bytes, size);
    }
    arena_free(&scratch);
    return found;
}

bool reference_get(tsr_context *context, arena *memory, const tsr_scene *scene, uint64_t key,
                   traced_reference *reference, tsr_error *error) {
    const cache_key name = {"reference", key};
    entry_layout layout;
    if (!allocate(memory, &scene->settings.image, reference, &layout, error)) {
        return false;
    }
    uint8_t *bytes = reference->ao.pixels;
    return recall(context, name, layout.size, bytes) ||
           (trace(context, scene, layout, bytes, error) &&
            cache_folder_write(context, name, bytes, layout.size, error));
}
