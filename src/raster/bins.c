#include "raster/bins.h"

#include <string.h>

enum { PATCHES_A_TASK = 256, RANK_SHIFT = 32, MAX_TILE_PATCHES = NO_TRIANGLE / PATCH_TRIANGLES };

typedef struct row_job {
    arena *memory;
    raster_bins *bins;
} row_job;

static bool touches_row(const binned_patch *patch, int top) {
    return patch->top < top + TILE_SIDE && patch->bottom >= top;
}

static bool list_row(void *job, size_t row, int worker, tsr_error *error) {
    (void)worker;
    const row_job *rows = job;
    const raster_bins *bins = rows->bins;
    const size_t total = bins->first_patch[bins->draw_count];
    const int top = (int)row * TILE_SIDE;

    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        count += touches_row(&bins->patches[i], top);
    }
    row_entry *entries = ARENA_NEW(rows->memory, row_entry, count, error);
    if (!entries) {
        return false;
    }
    for (size_t i = 0, listed = 0; listed < count; i++) {
        entries[listed] = (row_entry){(uint32_t)i, bins->patches[i].left, bins->patches[i].right};
        listed += touches_row(&bins->patches[i], top);
    }
    bins->rows[row] = (patch_row){entries, count};
    return true;
}

bool bins_fill(const tsr_context *context, arena *memory, const view *eye, const raster_draw *draws,
               size_t draw_count, raster_bins *bins, tsr_error *error) {
    *bins = (raster_bins){.view = eye, .draws = draws, .draw_count = draw_count};
    bins->first_patch = ARENA_NEW(memory, size_t, draw_count + 1, error);
    if (!bins->first_patch) {
        return false;
    }
    for (size_t i = 0; i < draw_count; i++) {
        bins->first_patch[i + 1] =
            bins->first_patch[i] + (draws[i].mesh ? mesh_patch_count(draws[i].mesh) : 0);
    }
    const size_t total = bins->first_patch[draw_count];
    const size_t row_count = (size_t)tiles_across(eye->height);
    bins->patches = ARENA_NEW(memory, binned_patch, total, error);
    bins->rows = ARENA_NEW(memory, patch_row, row_count, error);
    if (!bins->patches || !bins->rows) {
        return false;
    }
    pool_run_ranges(context->workers, total, PATCHES_A_TASK, KERNEL_FOR(context->isa, bins_measure), bins);
    return pool_try(context->workers, row_count, list_row, &(row_job){memory, bins}, error);
}

uint64_t bins_triangles_drawn(const raster_bins *bins) {
    uint64_t total = 0;
    for (size_t i = 0; i < bins->first_patch[bins->draw_count]; i++) {
        const binned_patch *patch = &bins->patches[i];
        int left = (int)(mesh_triangle_count(bins->draws[patch->draw].mesh) - patch->patch * PATCH_TRIANGLES);
        for (unsigned drawn = patch->drawn_clusters; drawn; drawn >>= 1, left -= CLUSTER_TRIANGLES) {
            total += (drawn & 1) * (unsigned)min_int(left, CLUSTER_TRIANGLES);
        }
    }
    return total;
}

// The order of drawing changes no pixel, so the top 16 bits of the nearness are enough to sort by.
static uint64_t rank_of(float nearest, size_t place) {
    uint32_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    const uint32_t falling = bits >> 31 ? bits : bits ^ INT32_MAX;
    return (uint64_t)falling >> 16 << RANK_SHIFT | place;
}

static void sort_by_byte(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    uint32_t next[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) {
        next[(uint8_t)(from[i] >> shift) + 1]++;
    }
    for (int value = 0; value < UINT8_MAX; value++) {
        next[value + 1] += next[value];
    }
    for (size_t i = 0; i < count; i++) {
        to[next[(uint8_t)(from[i] >> shift)]++] = from[i];
    }
}

static tile_entry entry_of(binned_patch *patch, const raster_tile *tile) {
    const pixel_rectangle area = {max_int(patch->left - tile->x, 0), max_int(patch->top - tile->y, 0),
                                  min_int(patch->right - tile->x, tile->width - 1),
                                  min_int(patch->bottom - tile->y, tile->height - 1)};
    return (tile_entry){patch, patch->draw, patch->patch, patch->nearest, area, rectangle_empty()};
}

bool tile_list_fill(tile_list *list, const raster_bins *bins, const raster_tile *tile, tsr_error *error) {
    list->entries.count = list->ranks.count = 0;
    const patch_row *row = &bins->rows[tile->y / TILE_SIDE];
    for (size_t i = 0; i < row->count; i++) {
        if (row->entries[i].left >= tile->x + TILE_SIDE || row->entries[i].right < tile->x) {
            continue;
        }
        if (list->entries.count == MAX_TILE_PATCHES) {
            return FAIL(error, "more than %d objects or patches of %d triangles fall in one %dx%d tile",
                        MAX_TILE_PATCHES, PATCH_TRIANGLES, TILE_SIDE, TILE_SIDE);
        }
        const tile_entry entry = entry_of(&bins->patches[row->entries[i].patch], tile);
        const uint64_t rank = rank_of(entry.nearest, list->entries.count);
        if (!ARRAY_PUSH(list->entries, entry, error) || !ARRAY_PUSH(list->ranks, rank, error)) {
            return false;
        }
    }
    const size_t count = list->ranks.count;
    if (!ARRAY_RESERVE(list->spare, count, error)) {
        return false;
    }
    sort_by_byte(list->ranks.items, list->spare.items, count, RANK_SHIFT);
    sort_by_byte(list->spare.items, list->ranks.items, count, RANK_SHIFT + 8);
    return true;
}

void tile_list_free(tile_list *list) {
    ARRAY_FREE(list->entries);
    ARRAY_FREE(list->ranks);
    ARRAY_FREE(list->spare);
}
