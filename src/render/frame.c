#include "render/frame.h"

#include "image/codec.h"
#include "render/inspect/color_bars.h"
#include "render/inspect/marks.h"
#include "render/layer_encode.h"
#include "render/layer_kinds.h"
#include "render/path/integrator.h"
#include "render/rasterize.h"
#include "world/fingerprint.h"

#include <string.h>

_Static_assert((int)TSR_LAYER_COUNT <= (int)EXR_MAX_LAYERS, "one EXR file holds every layer");

struct tsr_frame {
    tsr_image *images[TSR_LAYER_COUNT];
    tsr_frame_stats stats;
    tsr_camera camera;
    frame_shard shard;
    label_list labels[TSR_LAYER_COUNT];
    arena memory; // the labels'
};

// The rasterizer writes every pixel of its layers, so those are not cleared first.
static tsr_image *create_image(tsr_image layout, tsr_layer layer, tsr_error *error) {
    const size_t size = (size_t)layout.height * image_row_size(&layout);
    layout.pixels = PATH_LAYERS >> layer & 1 ? calloc(1, size) : malloc(size);
    layout.pixel_revision = TSR_PIXEL_REVISION;
    return image_adopt(layout, error);
}

// Of the request's window. All but the colour hold floats until the frame is finished.
static bool create_images(const render_request *request, tsr_channel_type color_type, tsr_frame *frame,
                          tsr_error *error) {
    const pixel_rectangle window = request->window;
    const bool is_opaque =
        request->settings.image.background.w == 1 || environment_is_background(&request->world->environment);
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        const bool is_color = layer == TSR_LAYER_COLOR;
        if (!(request->layers >> layer & 1)) {
            continue;
        }
        const tsr_image layout = {.width = window.right + 1 - window.left,
                                  .height = window.bottom + 1 - window.top,
                                  .channels = layer_channels(layer) + (is_color && !is_opaque),
                                  .type = is_color ? color_type : TSR_FLOAT};
        frame->images[layer] = create_image(layout, layer, error);
        if (!frame->images[layer]) {
            return false;
        }
    }
    return true;
}

static bool check_for_rasterizer(const tsr_context *context, const render_request *request,
                                 tsr_error *error) {
    const char *path = request->world->path;
    if (request->layers & PATH_LAYERS && request->layers != ALL_LAYERS) {
        return FAIL(error, "%s: the layer '%s' needs 'image.integrator: path'", path,
                    tsr_layer_name((tsr_layer)__builtin_ctz(request->layers & PATH_LAYERS)));
    }
    return request->settings.path.aperture == 0 ||
           context_warn(
               context, error, WARNING_INTEGRATOR,
               "%s: the rasterizer draws no depth of field; 'camera.aperture' needs 'image.integrator: path'",
               path);
}

// Leaves a request for what the rasterizer adds: lines, points and billboards, which have no shadows or AO.
static bool trace_color(tsr_context *context, render_request *request, tsr_frame *frame, tsr_error *error) {
    const world *posed = request->world;
    request->traced = path_trace(context, request, frame->images, error);
    world *plain = request->traced ? arena_copy(posed->memory, posed, 1, sizeof *posed, error) : NULL;
    light *lamps =
        plain ? arena_copy(posed->memory, posed->lights, posed->light_count, sizeof *lamps, error) : NULL;
    if (!lamps) {
        return false;
    }
    for (size_t i = 0; i < posed->light_count; i++) {
        lamps[i].shadows = SHADOWS_NONE;
    }
    plain->lights = lamps;
    request->world = plain;
    request->settings.ao.method = AO_NONE;
    request->settings.image.samples = 4;
    request->settings.image.shading = SHADING_DEFERRED;
    return true;
}

// The rasterizer's samples serve the layers too, unless those are wanted at the pixels' centres.
static bool draw(tsr_context *context, const render_request *request, tsr_frame *frame, tsr_error *error) {
    const bool is_traced = request->settings.image.integrator == INTEGRATOR_PATH;
    const bool in_one_pass = !is_traced && request->settings.image.layer_sampling == LAYERS_AT_FIRST_SAMPLE;
    render_request color = *request;
    render_request rest = *request;
    color.layers = in_one_pass ? request->layers & ~PATH_LAYERS : LAYER_BIT(COLOR);
    rest.layers = request->layers & ~color.layers & ~PATH_LAYERS;
    return (is_traced ? trace_color(context, &color, frame, error)
                      : check_for_rasterizer(context, request, error)) &&
           overlay_prepare(context, &color, error) &&
           rasterize(context, &color, frame->images, &frame->stats, error) &&
           color_bars_draw(request, frame->images[TSR_LAYER_COLOR], error) &&
           (!rest.layers || rasterize(context, &rest, frame->images, &frame->stats, error));
}

static void cut_to_crop(tsr_image *image, pixel_rectangle window, pixel_rectangle crop) {
    const tsr_image whole = *image;
    image->width = crop.right + 1 - crop.left;
    image->height = crop.bottom + 1 - crop.top;
    for (int y = 0; memcmp(&crop, &window, sizeof crop) != 0 && y < image->height; y++) {
        const char *row = image_row(&whole, crop.top - window.top + y);
        memmove(image_row(image, y), row + (size_t)(crop.left - window.left) * image_pixel_size(image),
                image_row_size(image));
    }
}

static bool finish_layer(const tsr_context *context, const render_request *request,
                         const tsr_render_options *options, tsr_layer layer, tsr_frame *frame,
                         tsr_error *error) {
    tsr_image *image = frame->images[layer];
    cut_to_crop(image, request->window, request->crop);
    if (options->labels && ID_LAYERS >> layer & 1 &&
        !segments_label(&frame->memory, &request->segments, layer, image, &frame->labels[layer], error)) {
        return false;
    }
    if (layer != TSR_LAYER_COLOR && options->layer_type == TSR_UINT8) {
        frame->images[layer] = layer_encode(context->workers, image, layer, TSR_UINT8, 0, error);
        tsr_image_free(image);
    }
    return frame->images[layer] != NULL;
}

static bool request_fingerprint(tsr_context *context, const render_request *request, uint64_t *hash,
                                tsr_error *error) {
    if (!world_whole_fingerprint(context, request->world, hash, error)) {
        return false;
    }
    render_settings settings = request->settings;
    settings.image.size_given = settings.image.culling = false; // these change no pixel
    *hash = hash_bytes(hash_pair(*hash, camera_fingerprint(&request->camera)), &settings, sizeof settings);
    return true;
}

static bool note_shard(tsr_context *context, const render_request *request, tsr_frame *frame,
                       tsr_error *error) {
    uint64_t hash = 0;
    const bool done = request_fingerprint(context, request, &hash, error);
    frame->shard = (frame_shard){request->shard, request->shard_count, request->crop.top,
                                 hash_bytes(hash, &request->crop, sizeof request->crop)};
    return done;
}

static bool fill_frame(tsr_context *context, const render_request *request, const tsr_render_options *options,
                       tsr_frame *frame, tsr_error *error) {
    frame->camera = render_request_camera(request);
    bool done =
        create_images(request, options->color_type, frame, error) && draw(context, request, frame, error);
    for (tsr_layer layer = 0; done && layer < TSR_LAYER_COUNT; layer++) {
        done = !frame->images[layer] || finish_layer(context, request, options, layer, frame, error);
    }
    return done && (options->shard_count == 0 || note_shard(context, request, frame, error));
}

const frame_shard *frame_shard_of(const tsr_frame *frame) {
    return &frame->shard;
}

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
                      fill_frame(context, &request, options, frame, error);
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
    ERROR_MAY_BE_NULL(error);
    const tsr_render_options defaults = tsr_default_render_options();
    return frame_render(context, scene, &scene->settings, options ? options : &defaults, error);
}

bool frame_fingerprint(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                       const tsr_render_options *options, uint64_t *hash, tsr_error *error) {
    arena memory = {0};
    render_request request;
    const bool done = render_request_make(context, &memory, scene, settings, options, &request, error) &&
                      request_fingerprint(context, &request, hash, error);
    arena_free(&memory);
    cache_end_call(&context->cache, CACHE_RENDER);
    return done;
}

bool tsr_scene_camera(tsr_context *context, const tsr_scene *scene, double time, tsr_camera *used,
                      tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    tsr_render_options options = tsr_default_render_options();
    options.time = time;
    arena memory = {0};
    render_request request;
    const bool done =
        render_request_make(context, &memory, scene, &scene->settings, &options, &request, error);
    if (done) {
        *used = render_request_camera(&request);
    }
    arena_free(&memory);
    return done;
}

void tsr_frame_free(tsr_frame *frame) {
    for (int layer = 0; frame && layer < TSR_LAYER_COUNT; layer++) {
        tsr_image_free(frame->images[layer]);
    }
    if (frame) {
        arena_free(&frame->memory);
    }
    free(frame);
}

const tsr_image *tsr_frame_layer(const tsr_frame *frame, tsr_layer layer) {
    return (unsigned)layer < TSR_LAYER_COUNT ? frame->images[layer] : NULL;
}

const tsr_frame_stats *tsr_frame_statistics(const tsr_frame *frame) {
    return &frame->stats;
}

const tsr_camera *tsr_frame_camera(const tsr_frame *frame) {
    return &frame->camera;
}

const tsr_label *tsr_frame_label(const tsr_frame *frame, tsr_layer layer, size_t index) {
    return (unsigned)layer < TSR_LAYER_COUNT && index < frame->labels[layer].count
               ? &frame->labels[layer].items[index]
               : NULL;
}

bool tsr_frame_write_exr(const tsr_frame *frame, unsigned layers, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    exr_layer parts[TSR_LAYER_COUNT];
    size_t count = 0;
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        const tsr_image *image = frame->images[layer];
        if (!((layers | LAYER_BIT(COLOR)) >> layer & 1)) {
            continue;
        }
        if (!image || image->type != TSR_FLOAT) {
            return FAIL(error, "%s: the frame has no floats for the layer '%s'", path, tsr_layer_name(layer));
        }
        const char *letters = COLORED_LAYERS >> layer & 1 ? "RGB"
                              : layer == TSR_LAYER_DEPTH  ? "Z"
                              : layer == TSR_LAYER_UV     ? "UVW"
                              : image->channels == 1      ? "Y"
                                                          : "XYZ";
        parts[count++] = layer == TSR_LAYER_COLOR ? (exr_layer){.image = image}
                                                  : (exr_layer){image, tsr_layer_name(layer), letters};
    }
    byte_array file = {0};
    const bool done =
        (layers & ~(unsigned)ALL_LAYERS ? FAIL(error, "some bits of 'layers' stand for no layer")
                                        : exr_encode_layers(parts, count, &file, error))
            ? tsr_write_file(path, file.items, file.count, error)
            : FAIL_WITHIN(error, "%s: ", path);
    ARRAY_FREE(file);
    return done;
}
