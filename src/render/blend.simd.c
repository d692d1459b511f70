#include "render/blend.simd.h"

#include "raster/patch.simd.h"
#include "render/splat.simd.h"

typedef struct collector {
    tile_scratch *scratch;
    tsr_error *error;
    bool failed;
} collector;

// Without the samples at which an opaque surface in the same plane wins.
static int32_t settled_coverage(tile_scratch *scratch, const block_fragments *block, uint32_t lane) {
    const int pixel = block->index + (int)lane;
    int32_t coverage = block->coverage[lane];
    FOR_EACH_BIT (sample, (uint32_t)block->tied[lane]) {
        const int32_t opaque = scratch->tile.triangle[sample][pixel];
        const bool passed = !(block->behind[lane] >> sample & 1);
        const bool shows = opaque == NO_TRIANGLE ? passed
                                                 : ties_prefer(&scratch->ties, (int)sample, pixel,
                                                               block->triangle, opaque, passed);
        coverage &= shows ? -1 : ~(1 << sample);
    }
    return coverage;
}

// A fragment_filter that keeps the fragments and lets none be written.
static wide_int collect(void *user, const block_fragments *block) {
    collector *bag = user;
    FOR_EACH_BIT (lane, wide_bits(wide_int_less(wide_int_splat(0), block->coverage))) {
        const blend_fragment fragment = {block->index + (int32_t)lane,
                                         settled_coverage(bag->scratch, block, lane), block->triangle,
                                         block->nearness[lane]};
        bag->failed = bag->failed || (fragment.coverage != 0 &&
                                      !ARRAY_PUSH(bag->scratch->blend_fragments, fragment, bag->error));
    }
    return wide_int_splat(0);
}

static bool collect_all(const tile_context *work, tsr_error *error) {
    tile_scratch *scratch = work->scratch;
    collector bag = {scratch, error, false};
    const raster_pass pass = {
        .occlusion_culling = work->job->settings->image.culling, .filter = collect, .user = &bag};
    scratch->blend_fragments.count = 0;
    for (int32_t place = 0; work->job->has_blending && place < (int32_t)scratch->list.entries.count;
         place++) {
        const drawable *object = drawable_of_id(work->job, scratch, place * PATCH_TRIANGLES);
        if (object->material->alpha == ALPHA_BLEND && is_shaded(work->job, object) &&
            !(pass.occlusion_culling &&
              entry_is_hidden(&scratch->tile, &scratch->list.entries.items[place]))) {
            KERNEL(draw_patch)(&scratch->tile, &pass, &work->job->bins, &scratch->list, place);
        }
    }
    return !bag.failed;
}

// Shades a vector's worth of one drawable's fragments from number `first` into their pixels' next free
// layers. Returns how many.
static int shade_layers(const tile_context *work, size_t first, size_t next_layer[TILE_PIXELS]) {
    tile_scratch *scratch = work->scratch;
    const blend_fragment *fragments = &scratch->blend_fragments.items[first];
    const drawable *object = drawable_of_id(work->job, scratch, fragments->triangle);
    tile_fragments batch = {0};
    while (batch.count < LANES && first + (size_t)batch.count < scratch->blend_fragments.count &&
           drawable_of_id(work->job, scratch, fragments[batch.count].triangle) == object) {
        batch.count++;
    }
    for (int lane = 0; lane < LANES; lane++) {
        const blend_fragment *fragment = &fragments[lane < batch.count ? lane : 0];
        batch.pixel[lane] = fragment->pixel;
        batch.coverage[lane] = fragment->coverage;
        batch.triangle[lane] = fragment->triangle;
    }
    wide_float channels[SHADED_CHANNELS];
    KERNEL(shade_tile_fragments)(work, &batch, channels);
    for (int lane = 0; lane < batch.count; lane++) {
        blend_layer *layer = &scratch->blend_layers.items[next_layer[fragments[lane].pixel]++];
        layer->fragment = fragments[lane];
        for (int channel = 0; channel < SHADED_CHANNELS; channel++) {
            layer->channels[channel] = channels[channel][lane];
        }
    }
    return batch.count;
}

static int farther_first(const void *first, const void *second) {
    const blend_fragment *a = &((const blend_layer *)first)->fragment;
    const blend_fragment *b = &((const blend_layer *)second)->fragment;
    if (a->nearness != b->nearness) {
        return a->nearness < b->nearness ? -1 : 1;
    }
    return a->triangle != b->triangle ? (a->triangle < b->triangle ? -1 : 1) : a->coverage - b->coverage;
}

// Puts those of one pixel's sorted layers that are too close for their nearness in the order of
// raster/ties.h.
static void settle_layers(tile_scratch *scratch, blend_layer *layers, size_t count) {
    const raster_tile *tile = &scratch->tile;
    for (size_t i = 1; i < count; i++) {
        for (size_t k = i; k > 0; k--) {
            const blend_fragment *under = &layers[k - 1].fragment;
            const blend_fragment *over = &layers[k].fragment;
            if (under->nearness < over->nearness * tile->tie_factor - tile->tie_offset ||
                !ties_prefer(&scratch->ties, 0, over->pixel, under->triangle, over->triangle, false)) {
                break;
            }
            const blend_layer lowered = layers[k];
            layers[k] = layers[k - 1];
            layers[k - 1] = lowered;
        }
    }
}

static void lay_on(const tile_context *work, const blend_layer *layer) {
    const blend_fragment *fragment = &layer->fragment;
    const float alpha = layer->channels[SHADED_ALPHA];
    FOR_EACH_BIT (sample, (uint32_t)fragment->coverage) {
        float *stored = color_buffer_plane(work->job, work->scratch, (int)sample, 0) + fragment->pixel;
        for (int channel = 0; channel < work->job->channel_count; channel++, stored += TILE_PLANE) {
            *stored = *stored * (1 - alpha) + layer->channels[channel] * (channel > SHADED_ALPHA ? alpha : 1);
        }
    }
    // The depth and id layers show the nearest surface that is more opaque than not.
    if (alpha >= 0.5F && fragment->coverage & 1) {
        work->scratch->tile.nearness[0][fragment->pixel] = fragment->nearness;
        work->scratch->tile.triangle[0][fragment->pixel] = fragment->triangle;
    }
}

// Each pixel's layers that are yet to be laid on, farthest first.
typedef struct waiting_layers {
    size_t first[TILE_PIXELS], end[TILE_PIXELS + 1];
    float nearness[TILE_PIXELS]; // of the first; FLT_MAX if there is none
} waiting_layers;

static void lay_on_behind(const tile_context *work, waiting_layers *waiting, size_t pixel, float nearness) {
    const blend_layer *layers = work->scratch->blend_layers.items;
    size_t next = waiting->first[pixel];
    while (next < waiting->end[pixel] && layers[next].fragment.nearness <= nearness) {
        lay_on(work, &layers[next++]);
    }
    waiting->first[pixel] = next;
    waiting->nearness[pixel] = next < waiting->end[pixel] ? layers[next].fragment.nearness : FLT_MAX;
}

static void clear_way_for(const tile_context *work, waiting_layers *waiting, pixel_rectangle area,
                          float nearness) {
    FOR_EACH_BLOCK (x, y, area) {
        const size_t index = (size_t)TILE_INDEX(x, y);
        FOR_EACH_BIT (
            lane, wide_bits(wide_less_equal(wide_load(&waiting->nearness[index]), wide_splat(nearness)))) {
            lay_on_behind(work, waiting, index + lane, nearness);
        }
    }
}

// `waiting` is NULL if the tile has no layers.
static void blend_splats(const tile_context *work, waiting_layers *waiting) {
    const splat_rows *rows = &work->job->splats;
    const raster_tile *tile = &work->scratch->tile;
    const int row = tile->y / TILE_SIDE;
    for (size_t i = rows->starts[row]; i < rows->starts[row + 1]; i++) {
        const splat *board = &rows->items[rows->members[i]];
        const pixel_rectangle area = {max_int(board->area.left - tile->x, 0),
                                      max_int(board->area.top - tile->y, 0),
                                      min_int(board->area.right - tile->x, TILE_SIDE - 1),
                                      min_int(board->area.bottom - tile->y, TILE_SIDE - 1)};
        if (rectangle_is_empty(area)) {
            continue;
        }
        if (waiting) {
            clear_way_for(work, waiting, area, board->nearness);
        }
        KERNEL(draw_splat)(work, board, area);
    }
}

static void sort_layers(const tile_context *work, waiting_layers *waiting) {
    const tile_scratch *scratch = work->scratch;
    const size_t count = scratch->blend_fragments.count;
    // A counting sort by pixel: each end starts as its pixel's first layer.
    memset(waiting->end, 0, sizeof waiting->end);
    for (size_t i = 0; i < count; i++) {
        waiting->end[scratch->blend_fragments.items[i].pixel + 1]++;
    }
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++) {
        waiting->first[pixel] = waiting->end[pixel];
        waiting->end[pixel + 1] += waiting->end[pixel];
    }
    for (size_t first = 0; first < count;) {
        first += (size_t)shade_layers(work, first, waiting->end);
    }
    for (size_t pixel = 0; pixel < TILE_PIXELS; pixel++) {
        blend_layer *layers = &scratch->blend_layers.items[waiting->first[pixel]];
        const size_t depth = waiting->end[pixel] - waiting->first[pixel];
        if (depth > 1) {
            qsort(layers, depth, sizeof *layers, farther_first);
            settle_layers(work->scratch, layers, depth);
        }
        waiting->nearness[pixel] = depth > 0 ? layers->fragment.nearness : FLT_MAX;
    }
}

bool KERNEL(blend_surfaces)(const tile_context *work, tsr_error *error) {
    tile_scratch *scratch = work->scratch;
    if (!collect_all(work, error) ||
        !ARRAY_RESERVE(scratch->blend_layers, scratch->blend_fragments.count, error)) {
        return false;
    }
    waiting_layers waiting;
    const bool has_layers = scratch->blend_fragments.count > 0;
    if (has_layers) {
        sort_layers(work, &waiting);
    }
    if (work->job->splats.items) {
        blend_splats(work, has_layers ? &waiting : NULL);
    }
    for (size_t pixel = 0; has_layers && pixel < TILE_PIXELS; pixel++) {
        lay_on_behind(work, &waiting, pixel, FLT_MAX);
    }
    return true;
}
