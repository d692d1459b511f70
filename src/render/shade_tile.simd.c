#include "render/shade_tile.simd.h"

#include "raster/patch.simd.h"
#include "render/fragment.simd.h"

// A pixel's centre may be off the triangle, or under something that stands on it, where it is dark. So a
// fragment that has only some samples is shaded amid those.
WIDE_INLINE wide_vec2 shading_places(const raster_tile *tile, const tile_fragments *batch) {
    const sample_pattern *samples = tile->samples;
    const wide_vec2 centers = pixel_centers(tile, batch->pixel);
    const wide_mask partial = wide_int_less(batch->coverage, wide_int_splat((1 << samples->count) - 1));
    if (!wide_any(partial)) {
        return centers;
    }
    wide_vec3 sum = {0};
    for (int sample = 0; sample < samples->count; sample++) {
        const vec3 offset = {samples->x[sample], samples->y[sample], SAMPLE_GRID};
        sum = wide3_add_scaled(sum, wide3_splat(offset), wide_from_int(batch->coverage >> sample & 1));
    }
    return wide2_add_scaled(centers, (wide_vec2){sum.x, sum.y}, wide_keep(partial, 1.0F / sum.z));
}

void KERNEL(shade_tile_fragments)(const tile_context *work, const tile_fragments *batch,
                                  wide_float channels[SHADED_CHANNELS]) {
    tile_scratch *scratch = work->scratch;
    const wide_vec2 centers = pixel_centers(&scratch->tile, batch->pixel);
    const wide_vec2 place = shading_places(&scratch->tile, batch);
    const fragments located = {
        .object = drawable_of_id(work->job, scratch, batch->triangle[0]),
        .count = batch->count,
        .triangle = triangles_of_ids(&scratch->list, batch->triangle),
        .coverage = batch->coverage,
        .place = place,
        .samples = {scratch->tile.samples, batch->coverage, {place.x - centers.x, place.y - centers.y}}};
    KERNEL(shade_fragments)(work->job, work->worker, &scratch->lights, &located, channels);
    if (work->job->ao) {
        const wide_mask open =
            wide_first_lanes(batch->count) & wide_less(channels[SHADED_OCCLUSION], wide_splat(0.98F));
        scratch->shaded += (uint64_t)batch->count;
        scratch->shaded_open += (uint64_t)__builtin_popcount(wide_bits(open));
    }
}

WIDE_INLINE void store_block(const tile_context *work, const tile_fragments *batch,
                             const wide_float *channels, int channel_count) {
    const int sample_count = work->job->samples->count;
    float *stored = work->scratch->color_buffer + batch->pixel[0];
    for (int sample = 0; sample < sample_count; sample++) {
        const wide_mask covered = wide_int_less(wide_int_splat(0), batch->coverage & (1 << sample));
        for (int channel = 0; channel < channel_count; channel++, stored += TILE_PLANE) {
            wide_store(stored, wide_select(covered, channels[channel], wide_load(stored)));
        }
    }
}

// For fragments that are the pixels of one block, in order.
static void shade_block(const tile_context *work, const tile_fragments *batch) {
    wide_float channels[SHADED_CHANNELS];
    KERNEL(shade_tile_fragments)(work, batch, channels);
    if (work->job->channel_count == COLOR_CHANNELS) {
        store_block(work, batch, channels, COLOR_CHANNELS);
    } else {
        store_block(work, batch, channels, SHADED_CHANNELS);
    }
}

// Fragments from blocks that one drawable does not fill wait here until there are enough for a vector.
typedef struct fragment_queue {
    int count;
    int32_t pixel[2 * LANES], coverage[2 * LANES], triangle[2 * LANES];
} fragment_queue;

WIDE_INLINE wide_int take_from(int32_t *waiting, wide_mask used) {
    const wide_int taken = wide_int_select(used, wide_int_load(waiting), wide_int_splat(waiting[0]));
    wide_int_store(waiting, wide_int_load(waiting + LANES));
    return taken;
}

static void shade_queued(const tile_context *work, fragment_queue *queue) {
    const wide_mask used = wide_first_lanes(queue->count);
    const tile_fragments batch = {min_int(queue->count, LANES), take_from(queue->pixel, used),
                                  take_from(queue->coverage, used), take_from(queue->triangle, used)};
    queue->count -= batch.count;

    wide_float channels[SHADED_CHANNELS];
    KERNEL(shade_tile_fragments)(work, &batch, channels);
    const int channel_count = work->job->channel_count;
    for (int sample = 0; sample < work->job->samples->count; sample++) {
        float *plane = color_buffer_plane(work->job, work->scratch, sample, 0);
        FOR_EACH_BIT (lane,
                      wide_bits(used & wide_int_less(wide_int_splat(0), batch.coverage & (1 << sample)))) {
            float *stored = plane + batch.pixel[lane];
            for (int channel = 0; channel < channel_count; channel++, stored += TILE_PLANE) {
                *stored = channels[channel][lane];
            }
        }
    }
}

WIDE_INLINE void submit(const tile_context *work, fragment_queue *queue, const tile_fragments *block,
                        wide_mask lanes) {
    if (wide_all(lanes)) {
        shade_block(work, block);
        return;
    }
    wide_int_store(queue->pixel + queue->count, wide_pack(lanes, block->pixel));
    wide_int_store(queue->coverage + queue->count, wide_pack(lanes, block->coverage));
    wide_int_store(queue->triangle + queue->count, wide_pack(lanes, block->triangle));
    queue->count += __builtin_popcount(wide_bits(lanes));
    if (queue->count >= LANES) {
        shade_queued(work, queue);
    }
}

typedef struct id_range {
    int32_t first, end;
} id_range;

// Each fragment is found at the first of its samples.
WIDE_INLINE void find_fragments(const tile_context *work, fragment_queue *queue, int index, id_range ids,
                                pixel_kinds kinds, int sample_count) {
    const raster_tile *tile = &work->scratch->tile;
    const wide_int none = wide_int_splat(0);
    wide_int found = none;
    for (int sample = 0; sample < sample_count; sample++) {
        tile_fragments block = {LANES, wide_lane_numbers() + index, wide_int_splat(1 << sample),
                                wide_int_load(&tile->triangle[sample][index])};
        wide_mask lanes = wide_int_equal(found & (1 << sample), none) &
                          wide_int_less(block.triangle, wide_int_splat(ids.end)) &
                          wide_int_less(wide_int_splat(ids.first - 1), block.triangle);
        if (!wide_any(lanes)) {
            continue;
        }
        for (int later = sample + 1; later < sample_count; later++) {
            const wide_mask same =
                wide_int_equal(wide_int_load(&tile->triangle[later][index]), block.triangle);
            block.coverage |= wide_int_select(same, wide_int_splat(1 << later), none);
        }
        found |= block.coverage;
        if (kinds != ALL_PIXELS) {
            const wide_mask whole = wide_int_equal(block.coverage, wide_int_splat((1 << sample_count) - 1));
            lanes &= kinds == WHOLE_PIXELS ? whole : ~whole;
        }
        submit(work, queue, &block, lanes);
    }
}

void KERNEL(shade_entries)(const tile_context *work, size_t first, size_t end, pixel_kinds kinds) {
    pixel_rectangle area = rectangle_empty();
    for (size_t place = first; place < end; place++) {
        area = rectangle_union(area, work->scratch->list.entries.items[place].drawn);
    }
    if (rectangle_is_empty(area)) {
        return;
    }
    const id_range ids = {(int32_t)first * PATCH_TRIANGLES, (int32_t)end * PATCH_TRIANGLES};
    fragment_queue queue = {0};
    const int sample_count = work->job->samples->count;
    FOR_EACH_BLOCK (x, y, area) {
        // The usual counts get code of their own, with no loops left in it.
        if (sample_count == 1) {
            find_fragments(work, &queue, TILE_INDEX(x, y), ids, ALL_PIXELS, 1);
        } else if (sample_count == 4) {
            find_fragments(work, &queue, TILE_INDEX(x, y), ids, kinds, 4);
        } else {
            find_fragments(work, &queue, TILE_INDEX(x, y), ids, kinds, sample_count);
        }
    }
    if (queue.count > 0) {
        shade_queued(work, &queue);
    }
}
