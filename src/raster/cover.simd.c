// Tiny triangles find their samples with a triangle in each lane. The others are drawn one at a time, with a
// pixel in each lane.
#include "raster/cover.simd.h"

#include "raster/setup.simd.h"

typedef enum cover_mode { COVER_NEARNESS, COVER_ONE_SAMPLE, COVER_SAMPLES, COVER_FILTERED } cover_mode;

// How far one triangle's edge values and nearness have moved from the tile's first pixel to a block's pixels.
typedef struct block {
    int index;
    wide_int edge[3];
    wide_float rise;
} block;

WIDE_INLINE block block_at(const triangle_setup *setup, uint32_t lane, int x, int y) {
    const wide_int columns = block_columns() + x;
    const wide_int rows = block_rows() + y;
    return (block){TILE_INDEX(x, y),
                   {columns * setup->a[0][lane] + rows * setup->b[0][lane],
                    columns * setup->a[1][lane] + rows * setup->b[1][lane],
                    columns * setup->a[2][lane] + rows * setup->b[2][lane]},
                   wide_from_int(columns) * setup->slope_x[lane] +
                       wide_from_int(rows) * setup->slope_y[lane]};
}

WIDE_INLINE wide_mask is_inside(const block *at, const wide_int c[3], uint32_t lane) {
    const wide_int signs =
        (at->edge[0] + c[0][lane]) | (at->edge[1] + c[1][lane]) | (at->edge[2] + c[2][lane]);
    return wide_int_less(wide_int_splat(-1), signs);
}

WIDE_INLINE wide_float nearness_at(const triangle_setup *setup, uint32_t lane, const block *at, float start) {
    return wide_clamp(at->rise + start, setup->least[lane], setup->most[lane]);
}

WIDE_INLINE wide_float tie_reach(const raster_tile *tile, wide_float nearness) {
    return nearness * tile->tie_factor - tile->tie_offset;
}

typedef struct depth_test {
    wide_float nearness;
    wide_mask passed, tied;
} depth_test;

WIDE_INLINE depth_test test_depth(const raster_tile *tile, const triangle_setup *setup, uint32_t lane,
                                  const block *at, int sample) {
    const wide_float nearness = nearness_at(setup, lane, at, setup->start[sample][lane]);
    const wide_float stored = wide_load(&tile->nearness[sample][at->index]);
    const wide_mask inside = is_inside(at, setup->c[sample], lane);
    depth_test test = {
        nearness, inside & wide_less(stored, nearness),
        inside & wide_less_equal(tie_reach(tile, wide_max(stored, nearness)), wide_min(stored, nearness))};
    if (wide_any(test.tied)) {
        const wide_int stored_ids = wide_int_load(&tile->triangle[sample][at->index]);
        test.passed |= inside & wide_equal(stored, nearness) &
                       wide_int_less(wide_int_splat(setup->id[lane]), stored_ids);
    }
    return test;
}

static void note_losers(const raster_tile *tile, tie_judge *judge, int32_t id, int index, int sample,
                        const depth_test *test) {
    FOR_EACH_BIT (lane, wide_bits(test->tied)) {
        const int pixel = index + (int)lane;
        const bool passed = wide_bits(test->passed) >> lane & 1;
        ties_note(judge, sample, pixel, passed ? tile->triangle[sample][pixel] : id,
                  passed ? tile->nearness[sample][pixel] : test->nearness[lane]);
    }
}

WIDE_INLINE void write_sample(raster_tile *tile, const raster_pass *pass, int32_t id, int index, int sample,
                              depth_test test) {
    if (wide_any(test.tied) && pass->ties) {
        const depth_test noted = test; // a copy, so that `test` stays in registers
        note_losers(tile, pass->ties, id, index, sample, &noted);
    }
    float *nearness = &tile->nearness[sample][index];
    int32_t *triangle = &tile->triangle[sample][index];
    const wide_int new_triangle = wide_int_select(test.passed, wide_int_splat(id), wide_int_load(triangle));
    wide_store(nearness, wide_select(test.passed, test.nearness, wide_load(nearness)));
    wide_int_store(triangle, new_triangle);
}

static void cover_filtered(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                           uint32_t lane, const block *at) {
    const wide_int none = wide_int_splat(0);
    block_fragments fragments = {at->index, setup->id[lane],
                                 .nearness = nearness_at(setup, lane, at, setup->start_center[lane])};
    depth_test tests[MAX_SAMPLES];
    const int count = tile->samples->count;
    for (int sample = 0; sample < count; sample++) {
        const wide_int bit = wide_int_splat(1 << sample);
        tests[sample] = test_depth(tile, setup, lane, at, sample);
        fragments.coverage |= wide_int_select(tests[sample].passed | tests[sample].tied, bit, none);
        fragments.tied |= wide_int_select(tests[sample].tied, bit, none);
        fragments.behind |= wide_int_select(tests[sample].tied & ~tests[sample].passed, bit, none);
    }
    if (wide_all(wide_int_equal(fragments.coverage, none))) {
        return;
    }
    const wide_int kept = pass->filter(pass->user, &fragments);
    for (int sample = 0; sample < count; sample++) {
        const wide_mask is_kept = wide_int_less(none, kept & (1 << sample));
        tests[sample].passed &= is_kept;
        tests[sample].tied &= is_kept;
        write_sample(tile, pass, setup->id[lane], at->index, sample, tests[sample]);
    }
}

WIDE_INLINE void cover_block(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                             uint32_t lane, const block *at, cover_mode mode) {
    if (mode == COVER_NEARNESS) {
        float *nearness = &tile->nearness[0][at->index];
        const wide_float stored = wide_load(nearness);
        const wide_float nearer = wide_max(nearness_at(setup, lane, at, setup->start[0][lane]), stored);
        wide_store(nearness, wide_select(is_inside(at, setup->c[0], lane), nearer, stored));
    } else if (mode == COVER_FILTERED) {
        cover_filtered(tile, pass, setup, lane, at);
    } else {
        const int count = mode == COVER_ONE_SAMPLE ? 1 : tile->samples->count;
        for (int sample = 0; sample < count; sample++) {
            write_sample(tile, pass, setup->id[lane], at->index, sample,
                         test_depth(tile, setup, lane, at, sample));
        }
    }
}

typedef struct row_ranges {
    wide_int top, bottom;
} row_ranges;

// For the strips that begin at `columns`, the rows in which a sample can be inside all three edges. Rounding
// only widens a range.
WIDE_INLINE row_ranges rows_inside(const triangle_setup *setup, uint32_t lane, wide_int columns) {
    const float slack = 0.01F;
    wide_float top = wide_splat((float)setup->top[lane]);
    wide_float bottom = wide_splat((float)setup->bottom[lane]);
    for (int edge = 0; edge < 3; edge++) {
        const int32_t a = setup->a[edge][lane];
        const int32_t b = setup->b[edge][lane];
        const wide_int most = (columns + (a > 0 ? STRIP_WIDTH - 1 : 0)) * a + setup->c_most[edge][lane];

        // A level edge counts as one that falls too slowly to change its sign within the tile.
        const float fall = b == 0 ? 0x1p-10F : (float)-b;
        const wide_float crossing = (wide_from_int(most) + (b == 0 ? 0.5F : 0)) * (1 / fall);
        const wide_mask rises = wide_is_negative(wide_splat(fall));
        top = wide_max(top, wide_keep(rises, crossing + (1 - slack)));
        bottom = wide_select(rises, bottom, wide_min(bottom, crossing + slack));
    }
    return (row_ranges){wide_floor_int(wide_min(top, wide_splat(TILE_SIDE))),
                        wide_floor_int(wide_at_least(bottom, -1))};
}

WIDE_INLINE void cover_strip(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                             uint32_t lane, pixel_rectangle strip, cover_mode mode) {
    block at = block_at(setup, lane, strip.left, strip.top);
    const wide_float rise_across = wide_from_int(block_columns() + strip.left) * setup->slope_x[lane];
    for (int y = strip.top; y <= strip.bottom; y += BLOCK_HEIGHT) {
        at.rise = rise_across + wide_from_int(block_rows() + y) * setup->slope_y[lane];
        cover_block(tile, pass, setup, lane, &at, mode);
        at.index += LANES;
        at.edge[0] += setup->b[0][lane] * BLOCK_HEIGHT;
        at.edge[1] += setup->b[1][lane] * BLOCK_HEIGHT;
        at.edge[2] += setup->b[2][lane] * BLOCK_HEIGHT;
    }
}

WIDE_INLINE void cover_large(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                             uint32_t lane, cover_mode mode) {
    const int right = setup->right[lane];
    for (int x = setup->left[lane] & -STRIP_WIDTH; x <= right; x += LANES * STRIP_WIDTH) {
        const wide_int wanted = wide_lane_numbers() * (int32_t)STRIP_WIDTH + x;
        const wide_int columns = wide_int_min(wanted, wide_int_splat(TILE_SIDE - STRIP_WIDTH));
        const row_ranges rows = rows_inside(setup, lane, columns);
        FOR_EACH_BIT (i, wide_bits(~(wide_int_less(wide_int_splat(right), wanted) |
                                     wide_int_less(rows.bottom, rows.top)))) {
            const pixel_rectangle strip = {columns[i], rows.top[i] & -BLOCK_HEIGHT,
                                           columns[i] + STRIP_WIDTH - 1, rows.bottom[i]};
            cover_strip(tile, pass, setup, lane, strip, mode);
        }
    }
}

enum { TINY_SIDE = 4 };

// Pixels inside tiny triangles, before the depth test. With several samples a pixel, blocks are as quick.
typedef struct hit_list {
    int count;
    int32_t index[(TINY_SIDE * TINY_SIDE + 1) * LANES], id[(TINY_SIDE * TINY_SIDE + 1) * LANES];
    float nearness[(TINY_SIDE * TINY_SIDE + 1) * LANES];
} hit_list;

// Walks all the triangles' bounds together, with the arithmetic of block_at and nearness_at.
WIDE_INLINE void find_hits(hit_list *hits, const triangle_setup *setup, wide_mask lanes) {
    int count = 0;
    wide_int row_start[3];
    for (int edge = 0; edge < 3; edge++) {
        row_start[edge] = setup->c[0][edge] + setup->a[edge] * setup->left + setup->b[edge] * setup->top;
    }
    for (wide_int y = setup->top; wide_any(lanes); y += 1, lanes &= ~wide_int_less(setup->bottom, y)) {
        const wide_float rise_down = wide_from_int(y) * setup->slope_y;
        wide_int edges[3] = {row_start[0], row_start[1], row_start[2]};
        wide_mask in_row = lanes;
        for (wide_int x = setup->left; wide_any(in_row); x += 1, in_row &= ~wide_int_less(setup->right, x)) {
            const wide_mask inside =
                in_row & wide_int_less(wide_int_splat(-1), edges[0] | edges[1] | edges[2]);
            const wide_float nearness = wide_from_int(x) * setup->slope_x + rise_down + setup->start[0];
            wide_int_store(&hits->index[count], wide_pack(inside, TILE_INDEX(x, y)));
            wide_int_store(&hits->id[count], wide_pack(inside, setup->id));
            wide_store(&hits->nearness[count],
                       (wide_float)wide_pack(
                           inside, (wide_int)wide_min(wide_max(nearness, setup->least), setup->most)));
            count += __builtin_popcount(wide_bits(inside));
            for (int edge = 0; edge < 3; edge++) {
                edges[edge] += setup->a[edge];
            }
        }
        for (int edge = 0; edge < 3; edge++) {
            row_start[edge] += setup->b[edge];
        }
    }
    hits->count = count;
}

WIDE_INLINE void cover_tiny(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                            wide_mask lanes, cover_mode mode) {
    hit_list hits;
    find_hits(&hits, setup, lanes);
    for (int i = 0; i < hits.count; i++) {
        float *nearness = &tile->nearness[0][hits.index[i]];
        int32_t *triangle = &tile->triangle[0][hits.index[i]];
        if (mode == COVER_NEARNESS) {
            *nearness = max_float(hits.nearness[i], *nearness);
            continue;
        }
        const bool passed =
            *nearness < hits.nearness[i] || (*nearness == hits.nearness[i] && hits.id[i] < *triangle);
        const float loser = passed ? *nearness : hits.nearness[i];
        const float winner = passed ? hits.nearness[i] : *nearness;
        if (winner * tile->tie_factor - tile->tie_offset <= loser && pass->ties) {
            ties_note(pass->ties, 0, hits.index[i], passed ? *triangle : hits.id[i], loser);
        }
        *nearness = winner;
        *triangle = passed ? hits.id[i] : *triangle;
    }
}

// Looping over each small triangle's blocks would mispredict a branch or two for every triangle. Instead all
// of them draw their first block, then those that have one draw their second, and so on.
WIDE_INLINE void cover_all(raster_tile *tile, const raster_pass *pass, const triangle_setup *setup,
                           wide_mask lanes, cover_mode mode) {
    enum { SMALL_SIDE = 8 };
    const wide_mask tiny = lanes & wide_int_less((setup->right - setup->left) | (setup->bottom - setup->top),
                                                 wide_int_splat(TINY_SIDE));
    if ((mode == COVER_NEARNESS || mode == COVER_ONE_SAMPLE) &&
        __builtin_popcount(wide_bits(tiny)) > LANES / 4) {
        cover_tiny(tile, pass, setup, tiny, mode);
        lanes &= ~tiny;
    }
    if (!wide_any(lanes)) {
        return;
    }
    const wide_int left = setup->left & -STRIP_WIDTH;
    const wide_int top = setup->top & -BLOCK_HEIGHT;
    const wide_int width = setup->right - left;
    const wide_int height = setup->bottom - top;
    const wide_mask small = lanes & wide_int_less(width | height, wide_int_splat(SMALL_SIDE));

    for (int x = 0; x < SMALL_SIDE; x += STRIP_WIDTH) {
        const wide_mask in_strip = small & wide_int_less(wide_int_splat(x - 1), width);
        for (int y = 0; y < SMALL_SIDE; y += BLOCK_HEIGHT) {
            FOR_EACH_BIT (lane, wide_bits(in_strip & wide_int_less(wide_int_splat(y - 1), height))) {
                const block at = block_at(setup, lane, left[lane] + x, top[lane] + y);
                cover_block(tile, pass, setup, lane, &at, mode);
            }
        }
    }
    FOR_EACH_BIT (lane, wide_bits(lanes & ~small)) {
        cover_large(tile, pass, setup, lane, mode);
    }
}

static void cover_vector(raster_tile *tile, const raster_pass *pass, const screen_triangles *triangles,
                         const triangle_outline *outline) {
    const wide_mask lanes = outline->lanes;
    triangle_setup setup;
    set_up_triangles(&setup, tile, triangles, outline);
    tile->farthest_is_stale = true;

    if (pass->filter) {
        cover_all(tile, pass, &setup, lanes, COVER_FILTERED);
    } else if (pass->nearness_only) {
        cover_all(tile, pass, &setup, lanes, COVER_NEARNESS);
    } else if (tile->samples->count == 1) {
        cover_all(tile, pass, &setup, lanes, COVER_ONE_SAMPLE);
    } else {
        cover_all(tile, pass, &setup, lanes, COVER_SAMPLES);
    }
}

// The first `count` lanes hold triangles that wait for more to fill their vector.
typedef struct triangle_queue {
    screen_triangles triangles;
    int count;
} triangle_queue;

WIDE_INLINE wide_int take_lanes(wide_mask kept, wide_int queued, wide_int more, wide_int order) {
    return wide_int_select(kept, queued, wide_permute(more, order));
}

// They must fit.
WIDE_INLINE void enqueue(triangle_queue *queue, const screen_triangles *more, wide_mask lanes) {
    const wide_int packed = wide_pack(lanes, wide_lane_numbers());
    const wide_int order =
        wide_permute(packed, (wide_lane_numbers() - queue->count) & (LANES - 1)) & (LANES - 1);
    const wide_mask kept = wide_first_lanes(queue->count);
    screen_triangles *queued = &queue->triangles;
    for (int corner = 0; corner < 3; corner++) {
        queued->x[corner] = take_lanes(kept, queued->x[corner], more->x[corner], order);
        queued->y[corner] = take_lanes(kept, queued->y[corner], more->y[corner], order);
        queued->nearness[corner] = (wide_float)take_lanes(kept, (wide_int)queued->nearness[corner],
                                                          (wide_int)more->nearness[corner], order);
    }
    queued->id = take_lanes(kept, queued->id, more->id, order);
    queue->count += __builtin_popcount(wide_bits(lanes));
}

static void cover_queued(raster_tile *tile, const raster_pass *pass, triangle_queue *queue) {
    const triangle_outline outline =
        outline_of(tile, &queue->triangles, wide_first_lanes(queue->count), KEEP_BOTH);
    cover_vector(tile, pass, &queue->triangles, &outline);
    queue->count = 0;
}

// Far away, most triangles fall between the samples. The few of each vector that are left are set up
// together.
void KERNEL(cover_triangles)(raster_tile *tile, const raster_pass *pass, const screen_triangles *triangles,
                             const wide_mask *lanes, int vectors, kept_winding kept) {
    triangle_queue queue;
    queue.count = 0;
    for (int i = 0; i < vectors; i++) {
        const triangle_outline outline = outline_of(tile, &triangles[i], lanes[i], kept);
        const int count = __builtin_popcount(wide_bits(outline.lanes));
        if (count == 0) {
            continue;
        }
        if (LANES == 4 || vectors == 1 || count > LANES / 2) {
            cover_vector(tile, pass, &triangles[i], &outline);
            continue;
        }
        if (queue.count + count > LANES) {
            cover_queued(tile, pass, &queue);
        }
        enqueue(&queue, &triangles[i], outline.lanes);
    }
    if (queue.count > 0) {
        cover_queued(tile, pass, &queue);
    }
}
