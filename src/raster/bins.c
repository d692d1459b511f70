#include "raster/bins.h"

enum { PATCHES_A_TASK = 256, MAX_TILE_PATCHES = NO_TRIANGLE / PATCH_TRIANGLES };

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
    uint32_t *patches = ARENA_NEW(rows->memory, uint32_t, count, error);
    if (!patches) {
        return false;
    }
    for (size_t i = 0, listed = 0; listed < count; i++) {
        patches[listed] = (uint32_t)i;
        listed += touches_row(&bins->patches[i], top);
    }
    bins->rows[row] = (patch_row){patches, count};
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

static int nearer_first(const void *first, const void *second) {
    const entry_rank *a = first;
    const entry_rank *b = second;
    if (a->nearest != b->nearest) {
        return a->nearest > b->nearest ? -1 : 1;
    }
    return a->entry - b->entry;
}

bool tile_list_fill(tile_list *list, const raster_bins *bins, const raster_tile *tile, tsr_error *error) {
    list->entries.count = list->front_to_back.count = 0;
    const patch_row *row = &bins->rows[tile->y / TILE_SIDE];
    for (size_t i = 0; i < row->count; i++) {
        binned_patch *patch = &bins->patches[row->patches[i]];
        if (patch->left >= tile->x + TILE_SIDE || patch->right < tile->x) {
            continue;
        }
        if (list->entries.count == MAX_TILE_PATCHES) {
            return FAIL(error, "more than %d objects or patches of %d triangles fall in one %dx%d tile",
                        MAX_TILE_PATCHES, PATCH_TRIANGLES, TILE_SIDE, TILE_SIDE);
        }
        const entry_rank rank = {patch->nearest, (int32_t)list->entries.count};
        const tile_entry entry = {patch, patch->patch, rectangle_empty()};
        if (!ARRAY_PUSH(list->entries, entry, error) || !ARRAY_PUSH(list->front_to_back, rank, error)) {
            return false;
        }
    }
    if (list->front_to_back.count > 1) {
        qsort(list->front_to_back.items, list->front_to_back.count, sizeof(entry_rank), nearer_first);
    }
    return true;
}

void tile_list_free(tile_list *list) {
    ARRAY_FREE(list->entries);
    ARRAY_FREE(list->front_to_back);
}
