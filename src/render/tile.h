// A frame's work on one tile: find what is visible, shade it, and write the finished pixels.
#ifndef RENDER_TILE_H
#define RENDER_TILE_H

#include "raster/bins.h"
#include "render/splats.h"
#include "render/srgb_table.h"
#include "shade/channels.h"
#include "shade/shader.h"
#include "tessera/render.h"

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
    light_list lights;
    float *canvas; // a plane like the tile's for each sample and channel
    ARRAY(blend_fragment) blend_fragments;
    ARRAY(blend_layer) blend_layers;
    uint64_t shaded, shaded_open; // fragments so far, and those of them that ambient light reaches
} tile_scratch;

typedef struct frame_job {
    shader shader;
    raster_bins bins;
    splat_rows splats;
    const sample_pattern *samples;
    int channel_count; // SHADED_CHANNELS, or just colour and alpha when no layer needs more
    bool has_blending; // some drawable's material is blended
    float exposure;    // as a factor
    srgb_table srgb;
    tsr_image *images[TSR_LAYER_COUNT]; // NULL where not wanted
    tile_scratch *scratch;              // one for each worker
} frame_job;

static inline float *canvas_plane(const frame_job *job, const tile_scratch *scratch, int sample,
                                  int channel) {
    return scratch->canvas + (size_t)(sample * job->channel_count + channel) * TILE_PLANE;
}

static inline const drawable *drawable_of_id(const frame_job *job, const tile_scratch *scratch, int32_t id) {
    return &job->shader.drawables[scratch->list.entries.items[id / PATCH_TRIANGLES].draw];
}

// A billboard leaves its object's id, negated, in place of a triangle's.
static inline uint32_t object_of_id(const frame_job *job, const tile_scratch *scratch, int32_t id) {
    return id < 0 ? (uint32_t)-id : drawable_of_id(job, scratch, id)->source->object_id;
}

// A pool task over the view's tiles, whose job is a frame_job.
KERNEL_DECLARE(bool, render_tile, void *job, size_t index, int worker, tsr_error *error);

#endif
