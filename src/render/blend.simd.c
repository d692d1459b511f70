#include "render/blend.simd.h"

#include "raster/patch.simd.h"

typedef struct collector {
    tile_scratch *scratch;
    tsr_error *error;
    bool failed;
} collector;

// A fragment_filter that keeps the fragments and lets none be written.
static wide_int collect(void *user, const block_fragments *block) {
    collector *bag = user;
    FOR_EACH_BIT (lane, wide_bits(wide_int_less(wide_int_splat(0), block->coverage))) {
        const blend_fragment fragment = {block->index + (int32_t)lane, block->coverage[lane], block->triangle,
                                         block->nearness[lane]};
        bag->failed = bag->failed || !ARRAY_PUSH(bag->scratch->blend_fragments, fragment, bag->error);
    }
    return wide_int_splat(0);
}

static bool collect_all(const painter *brush, tsr_error *error) {
    tile_scratch *scratch = brush->scratch;
    collector bag = {scratch, error, false};
    const raster_pass pass = {
        .occlusion_culling = brush->job->shader.scene->image.culling, .filter = collect, .user = &bag};
    scratch->blend_fragments.count = 0;
    for (int32_t place = 0; place < (int32_t)scratch->list.entries.count; place++) {
        if (drawable_of_id(brush->job, scratch, place * PATCH_TRIANGLES)->material->alpha == ALPHA_BLEND) {
            KERNEL(draw_patch)(&scratch->tile, &pass, &brush->job->bins, &scratch->list, place);
        }
    }
    return !bag.failed;
}

// Shades a vector's worth of one drawable's fragments from number `first` into their pixels' next free
// layers. Returns how many.
static int shade_layers(const painter *brush, size_t first, size_t next_layer[TILE_PIXELS]) {
    tile_scratch *scratch = brush->scratch;
    const blend_fragment *fragments = &scratch->blend_fragments.items[first];
    const drawable *object = drawable_of_id(brush->job, scratch, fragments->triangle);
    tile_fragments batch = {0};
    while (batch.count < LANES && first + (size_t)batch.count < scratch->blend_fragments.count &&
           drawable_of_id(brush->job, scratch, fragments[batch.count].triangle) == object) {
        batch.count++;
    }
    for (int lane = 0; lane < LANES; lane++) {
        const blend_fragment *fragment = &fragments[lane < batch.count ? lane : 0];
        batch.pixel[lane] = fragment->pixel;
        batch.coverage[lane] = fragment->coverage;
        batch.triangle[lane] = fragment->triangle;
    }
    wide_float channels[SHADED_CHANNELS];
    KERNEL(shade_tile_fragments)(brush, &batch, channels);
    for (int lane = 0; lane < batch.count; lane++) {
        blend_layer *layer = &scratch->blend_layers.items[next_layer[fragments[lane].pixel]++];
        layer->fragment = fragments[lane];
        for (int channel = 0; channel < SHADED_CHANNELS; channel++) {
            layer->channels[channel] = channels[channel][lane];
        }
    }
    return batch.count;
}

// As with opaque surfaces, the earlier triangle wins a tie, so it is laid on last.
static int farther_first(const void *first, const void *second) {
    const blend_fragment *a = &((const blend_layer *)first)->fragment;
    const blend_fragment *b = &((const blend_layer *)second)->fragment;
    if (a->nearness != b->nearness) {
        return a->nearness < b->nearness ? -1 : 1;
    }
    return a->triangle != b->triangle ? (a->triangle > b->triangle ? -1 : 1) : a->coverage - b->coverage;
}

static void lay_on(const painter *brush, const blend_layer *layer) {
    const blend_fragment *fragment = &layer->fragment;
    const float alpha = layer->channels[SHADED_ALPHA];
    FOR_EACH_BIT (sample, (uint32_t)fragment->coverage) {
        float *stored = canvas_plane(brush->job, brush->scratch, (int)sample, 0) + fragment->pixel;
        for (int channel = 0; channel < brush->job->channel_count; channel++, stored += TILE_PLANE) {
            *stored = *stored * (1 - alpha) + layer->channels[channel] * (channel > SHADED_ALPHA ? alpha : 1);
        }
    }
    // The depth and id layers show the nearest surface that is more opaque than not.
    if (alpha >= 0.5F && fragment->coverage & 1) {
        brush->scratch->tile.nearness[0][fragment->pixel] = fragment->nearness;
        brush->scratch->tile.triangle[0][fragment->pixel] = fragment->triangle;
    }
}

bool KERNEL(blend_surfaces)(const painter *brush, tsr_error *error) {
    tile_scratch *scratch = brush->scratch;
    if (!collect_all(brush, error) ||
        !ARRAY_RESERVE(scratch->blend_layers, scratch->blend_fragments.count, error)) {
        return false;
    }
    const size_t count = scratch->blend_fragments.count;
    if (count == 0) {
        return true;
    }
    // A counting sort by pixel: each entry starts as its pixel's first layer, and ends one past its last.
    size_t next_layer[TILE_PIXELS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        next_layer[scratch->blend_fragments.items[i].pixel + 1]++;
    }
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++) {
        next_layer[pixel + 1] += next_layer[pixel];
    }
    for (size_t first = 0; first < count;) {
        first += (size_t)shade_layers(brush, first, next_layer);
    }
    blend_layer *layers = scratch->blend_layers.items;
    for (size_t pixel = 0, first = 0; pixel < TILE_PIXELS; pixel++) {
        if (next_layer[pixel] - first > 1) {
            qsort(&layers[first], next_layer[pixel] - first, sizeof *layers, farther_first);
        }
        while (first < next_layer[pixel]) {
            lay_on(brush, &layers[first++]);
        }
    }
    return true;
}
