#include "review/sweep/reference.h"

#include "anim/pose.h"
#include "ao/ao.h"
#include "ao/content_hash.h"
#include "ao/presets.h"
#include "base/cache.h"
#include "base/hash.h"
#include "image/image.h"
#include "shade/environment.h"

#include <string.h>

// Field by field, since structs have padding and names. Culling is left out: it changes no pixel.
static uint64_t hash_image_settings(uint64_t hash, const image_settings *image) {
    const int choices[] = {image->width,      image->height,       image->samples,     (int)image->tonemap,
                           image->anisotropy, (int)image->shading, image->shadow_atlas};
    const float amounts[] = {image->exposure, image->point_size};
    hash = hash_bytes(hash, choices, sizeof choices);
    hash = hash_bytes(hash, amounts, sizeof amounts);
    return hash_bytes(hash, &image->background, sizeof image->background);
}

static uint64_t hash_camera(uint64_t hash, const camera *view) {
    const vec3 vectors[] = {view->position, view->forward, view->up, {view->fov, view->height, 0}};
    return hash_bytes(hash_pair(hash, view->projection), vectors, sizeof vectors);
}

static uint64_t hash_light(uint64_t hash, const light *source) {
    const int choices[] = {(int)source->type, (int)source->shadows};
    const vec3 vectors[] = {source->color, source->position, source->direction};
    const float amounts[] = {source->intensity, source->range, source->inner_angle, source->outer_angle,
                             source->size};
    hash = hash_bytes(hash, choices, sizeof choices);
    hash = hash_bytes(hash, vectors, sizeof vectors);
    return hash_bytes(hash, amounts, sizeof amounts);
}

static uint64_t hash_lighting(uint64_t hash, const tsr_scene *scene) {
    for (size_t index = 0; index < scene->light_count; index++) {
        hash = hash_light(hash, &scene->lights[index]);
    }
    const environment_light *environment = &scene->environment;
    const vec3 amounts[] = {scene->ambient.color,
                            {scene->ambient.intensity, environment->intensity, environment->rotation}};
    hash = hash_bytes(hash_pair(hash, environment->background), amounts, sizeof amounts);
    return hash_pair(hash, environment->map ? environment_hash(environment->map) : 0);
}

static bool hash_still_scene(const tsr_context *context, const tsr_scene *scene, uint64_t *key,
                             tsr_error *error) {
    uint64_t geometry = 0;
    uint64_t materials = 0;
    if (!hash_scene_geometry(context, scene, &geometry, error) ||
        !hash_scene_materials(context, scene, &materials, error)) {
        return false;
    }
    const uint64_t hash =
        hash_pair(hash_pair(geometry, materials), ao_settings_hash(ao_reference_settings(scene->ao)));
    *key = hash_lighting(hash_camera(hash_image_settings(hash, &scene->image), &scene->camera), scene);
    return true;
}

bool content_key(tsr_context *context, const tsr_scene *scene, uint64_t *key, tsr_error *error) {
    arena scratch = {0};
    const tsr_scene *posed = scene_pose(context, &scratch, scene, 0, error);
    const bool done = posed && hash_still_scene(context, posed, key, error);
    arena_free(&scratch);
    return done;
}

tsr_frame *render_cold(tsr_context *context, const tsr_scene *scene, unsigned layers, tsr_error *error) {
    tsr_render_options options = tsr_default_render_options();
    options.layers = layers;
    options.color_type = TSR_UINT8;
    options.layer_type = TSR_FLOAT;

    const char *cache_folder = context->options.cache_folder;
    context->options.cache_folder = NULL;
    ao_forget(context);
    tsr_frame *frame = tsr_render(context, scene, &options, error);
    context->options.cache_folder = cache_folder;
    return frame;
}

// Whatever else a scene can show, such as billboards or a level of detail, shows without AO too.
bool reference_key(tsr_context *context, const tsr_scene *scene, uint64_t *key, tsr_error *error) {
    tsr_scene plain = *scene;
    plain.ao = (ao_settings){.method = AO_NONE};
    tsr_frame *frame = content_key(context, scene, key, error)
                           ? render_cold(context, &plain, 1U << TSR_LAYER_DEPTH, error)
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
    tsr_scene traced = *scene;
    traced.ao = ao_reference_settings(scene->ao);
    tsr_frame *frame = render_cold(context, &traced, 1U << TSR_LAYER_AO | 1U << TSR_LAYER_ID, error);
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
    const bool found = cache_read(context, &scratch, key, &entry) && entry.size == size;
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
    if (!allocate(memory, &scene->image, reference, &layout, error)) {
        return false;
    }
    uint8_t *bytes = reference->ao.pixels;
    return recall(context, name, layout.size, bytes) ||
           (trace(context, scene, layout, bytes, error) &&
            cache_write(context, name, bytes, layout.size, error));
}
