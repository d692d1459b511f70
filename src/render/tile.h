// A frame's work on one tile: find what is visible, shade it, and write the finished pixels.
#ifndef RENDER_TILE_H
#define RENDER_TILE_H

#include "image/image.h"
#include "indirect/secondary_rays.h"
#include "raster/ties.h"
#include "render/channels.h"
#include "render/splats.h"
#include "render/srgb_table.h"
#include "shade/lighting.h"
#include "tessera/render.h"

#include <string.h>

// A blended triangle's part of one pixel.
typedef struct blend_fragment {
    int32_t pixel, coverage, triangle;
    float nearness;
} blend_fragment;

typedef struct blend_layer {
    blend_fragment fragment;
    float channels[SHADED_CHANNELS];
} blend_layer;

// A worker's memory, reused from tile to tile so that it stays in cache.
typedef struct tile_scratch {
    raster_tile tile;
    tile_list list;
    tie_judge ties;
    light_list lights;
    float *color_buffer; // a plane like the tile's for each sample and channel
    ARRAY(blend_fragment) blend_fragments;
    ARRAY(blend_layer) blend_layers;
    uint64_t shaded, shaded_open; // fragments so far, and those of them that ambient light reaches
    uint64_t shown;               // pixels that show an object, until they are more than a few
} tile_scratch;

// Zeroes all but the tile, which is most of it, and is cleared for each use.
static inline void tile_scratch_start(tile_scratch *scratch) {
    _Static_assert(offsetof(tile_scratch, tile) == 0, "the rest follows the tile");
    memset((char *)scratch + sizeof scratch->tile, 0, sizeof *scratch - sizeof scratch->tile);
}

typedef struct frame_job {
    const struct render_request *request;
    const world *world;
    const render_settings *settings;
    const view *view;
    const drawable *drawables; // one for each instance, as `bins` has a draw for each
    frame_lighting lighting;
    ao_solver *ao;         // NULL: none
    bounce_field *bounce;  // NULL: none
    const ray_scene *rays; // NULL: nothing is traced from fragments
    raster_bins bins;
    splat_rows splats;
    const sample_pattern *samples;
    int channel_count; // SHADED_CHANNELS, or just colour and alpha when no layer needs more
    bool has_blending; // some drawable's material is blended
    float exposure;    // as a factor
    srgb_table srgb;
    pixel_rectangle window;             // the whole tiles of the view that are wanted
    tsr_image *images[TSR_LAYER_COUNT]; // of the window; NULL where not wanted, even the colour
    const vec4 *traced;                 // as the request's
    tile_scratch *scratch;              // one for each worker
} frame_job;

static inline float *color_buffer_plane(const frame_job *job, const tile_scratch *scratch, int sample,
                                        int channel) {
    return scratch->color_buffer + (size_t)(sample * job->channel_count + channel) * TILE_PLANE;
}

// The image's pixel at the start of one of the tile's rows.
static inline void *tile_row(const frame_job *job, const raster_tile *tile, const tsr_image *image, int y) {
    return (char *)image_row(image, tile->y + y - job->window.top) +
           (size_t)(tile->x - job->window.left) * (size_t)image->channels *
               (image->type == TSR_FLOAT ? sizeof(float) : 1);
}

// At the first sample, the depth layer is the depth buffer's, and no triangle need be looked up.
static inline bool copies_depths(const frame_job *job) {
    return job->images[TSR_LAYER_DEPTH] && job->settings->image.layer_sampling == LAYERS_AT_FIRST_SAMPLE;
}

// Over a path-traced picture, the rest only hide what is behind them.
static inline bool is_shaded(const frame_job *job, const drawable *object) {
    return !job->traced || object->is_sprite;
}

static inline const drawable *drawable_of_id(const frame_job *job, const tile_scratch *scratch, int32_t id) {
    return &job->drawables[scratch->list.entries.items[id / PATCH_TRIANGLES].draw];
}

// A billboard leaves its object's id, negated, in place of a triangle's.
static inline uint32_t object_of_id(const frame_job *job, const tile_scratch *scratch, int32_t id) {
    return id < 0 ? (uint32_t)-id : drawable_of_id(job, scratch, id)->source->object_id;
}

// A pool task over the window's tiles, whose job is a frame_job.
KERNEL_DECLARE(bool, render_tile, void *job, size_t index, int worker, tsr_error *error);

#endif
