#include "render/layers.h"

#include "base/hash.h"

#include <string.h>

const char *tsr_layer_name(tsr_layer layer) {
    static const char *const names[TSR_LAYER_COUNT] = {"color", "ao", "depth", "normal", "albedo", "id"};
    return (unsigned)layer < TSR_LAYER_COUNT ? names[layer] : NULL;
}

static int layer_channels(const frame_job *job, tsr_layer layer, tsr_channel_type type) {
    switch (layer) {
    case TSR_LAYER_COLOR:
        return job->settings->image.background.w == 1 || environment_is_background(&job->world->environment)
                   ? 3
                   : 4;
    case TSR_LAYER_AO:
    case TSR_LAYER_DEPTH:
        return 1;
    case TSR_LAYER_ID:
        return type == TSR_FLOAT ? 1 : 3;
    default:
        return 3;
    }
}

bool layers_create(frame_job *job, const tsr_render_options *options, tsr_error *error) {
    const pixel_rectangle window = job->window;
    const unsigned shaded_layers = 1U << TSR_LAYER_AO | 1U << TSR_LAYER_NORMAL | 1U << TSR_LAYER_ALBEDO;
    job->channel_count = options->layers & shaded_layers ? SHADED_CHANNELS : COLOR_CHANNELS;
    for (tsr_layer layer = TSR_LAYER_COLOR; layer < TSR_LAYER_COUNT; layer++) {
        if (layer != TSR_LAYER_COLOR && !(options->layers >> layer & 1)) {
            continue;
        }
        const tsr_channel_type type = layer == TSR_LAYER_COLOR   ? options->color_type
                                      : layer == TSR_LAYER_DEPTH ? TSR_FLOAT
                                                                 : options->layer_type;
        job->images[layer] = tsr_image_create(window.right + 1 - window.left, window.bottom + 1 - window.top,
                                              layer_channels(job, layer, type), type, error);
        if (!job->images[layer]) {
            return false;
        }
        job->images[layer]->pixel_revision = TSR_PIXEL_REVISION;
    }
    return true;
}

static float sample_mean(const frame_job *job, const tile_scratch *scratch, int channel, int index) {
    float sum = 0;
    for (int sample = 0; sample < job->samples->count; sample++) {
        sum += color_buffer_plane(job, scratch, sample, channel)[index];
    }
    return sum / (float)job->samples->count;
}

static vec3 sample_mean3(const frame_job *job, const tile_scratch *scratch, int channel, int index) {
    return (vec3){sample_mean(job, scratch, channel, index), sample_mean(job, scratch, channel + 1, index),
                  sample_mean(job, scratch, channel + 2, index)};
}

static vec3 layer_value(const frame_job *job, const tile_scratch *scratch, tsr_layer layer, int index) {
    const int32_t triangle = scratch->tile.triangle[0][index];
    const float nearness = scratch->tile.nearness[0][index];
    switch (layer) {
    case TSR_LAYER_AO:
        return vec3_splat(1 - sample_mean(job, scratch, SHADED_OCCLUSION, index));
    case TSR_LAYER_NORMAL:
        return vec3_normalize(sample_mean3(job, scratch, SHADED_NORMAL, index));
    case TSR_LAYER_ALBEDO:
        return sample_mean3(job, scratch, SHADED_ALBEDO, index);
    case TSR_LAYER_DEPTH:
        return vec3_splat(triangle == NO_TRIANGLE          ? 0
                          : view_is_perspective(job->view) ? 1 / nearness
                                                           : -nearness);
    default:
        return vec3_splat(triangle == NO_TRIANGLE ? 0 : (float)object_of_id(job, scratch, triangle));
    }
}

static uint8_t to_byte(float share) {
    return (uint8_t)(clamp_float(share, 0, 1) * UINT8_MAX + 0.5F);
}

// One channel of the viewable mapping. Ids get colours that are far apart and never black.
static uint8_t viewable(const frame_job *job, tsr_layer layer, vec3 value, int channel) {
    const float component = vec3_component(value, channel);
    switch (layer) {
    case TSR_LAYER_ALBEDO:
        return srgb_table_encode(&job->srgb, component);
    case TSR_LAYER_NORMAL:
        return vec3_dot(value, value) > 0 ? to_byte(0.5F * component + 0.5F) : 0;
    case TSR_LAYER_ID:
        return component > 0
                   ? to_byte(0.2F + 0.8F * hash_to_unit(hash_pair((uint64_t)component, (uint64_t)channel)))
                   : 0;
    default:
        return to_byte(component);
    }
}

static void resolve_layer(const frame_job *job, const tile_scratch *scratch, tsr_layer layer) {
    const raster_tile *tile = &scratch->tile;
    const tsr_image *image = job->images[layer];
    for (int y = 0; y < tile->height; y++) {
        void *row = tile_row(job, tile, image, y);
        for (int x = 0; x < tile->width; x++) {
            const vec3 value = layer_value(job, scratch, layer, TILE_INDEX(x, y));
            for (int channel = 0; channel < image->channels; channel++) {
                const int at = x * image->channels + channel;
                if (image->type == TSR_FLOAT) {
                    ((float *)row)[at] = vec3_component(value, channel);
                } else {
                    ((uint8_t *)row)[at] = viewable(job, layer, value, channel);
                }
            }
        }
    }
}

void layers_resolve(const frame_job *job, const tile_scratch *scratch) {
    for (tsr_layer layer = TSR_LAYER_COLOR + 1; layer < TSR_LAYER_COUNT; layer++) {
        if (job->images[layer]) {
            resolve_layer(job, scratch, layer);
        }
    }
}

void layers_crop(frame_job *job, pixel_rectangle crop) {
    for (tsr_layer layer = TSR_LAYER_COLOR; layer < TSR_LAYER_COUNT; layer++) {
        tsr_image *image = job->images[layer];
        if (!image || memcmp(&crop, &job->window, sizeof crop) == 0) {
            continue;
        }
        const tsr_image whole = *image;
        const size_t pixel_size = (size_t)image->channels * (image->type == TSR_FLOAT ? sizeof(float) : 1);
        image->width = crop.right + 1 - crop.left;
        image->height = crop.bottom + 1 - crop.top;
        for (int y = 0; y < image->height; y++) {
            const char *row = image_row(&whole, crop.top - job->window.top + y);
            memmove(image_row(image, y), row + (size_t)(crop.left - job->window.left) * pixel_size,
                    (size_t)image->width * pixel_size);
        }
    }
}

// The nearest surface is white, the farthest dark grey and the background black, evenly in 1 / depth.
bool layers_finish(frame_job *job, const tsr_render_options *options, tsr_error *error) {
    tsr_image *depth = job->images[TSR_LAYER_DEPTH];
    if (!depth || options->layer_type == TSR_FLOAT) {
        return true;
    }
    tsr_image *grey = tsr_image_create(depth->width, depth->height, 1, TSR_UINT8, error);
    if (!grey) {
        return false;
    }
    const float *depths = depth->pixels;
    float nearest = FLT_MAX;
    float farthest = 0;
    for (size_t i = 0; i < image_pixel_count(depth); i++) {
        nearest = depths[i] > 0 ? min_float(nearest, depths[i]) : nearest;
        farthest = max_float(farthest, depths[i]);
    }
    // A surface that faces the camera squarely has only rounding for a range, and is shown as white.
    const float range = max_float(1 - nearest / farthest, 1e-3F);
    for (size_t i = 0; i < image_pixel_count(depth); i++) {
        ((uint8_t *)grey->pixels)[i] =
            depths[i] > 0 ? to_byte(1 - 0.85F * (1 - nearest / depths[i]) / range) : 0;
    }
    grey->pixel_revision = depth->pixel_revision;
    job->images[TSR_LAYER_DEPTH] = grey;
    tsr_image_free(depth);
    return true;
}
