#include "shade/shadow/cast.h"

#include "raster/patch.simd.h"
#include "shade/cutout.simd.h"

// Gives each texel its DOUBT_BIT, and returns the greatest nearness.
static float finish_texels(cast_scratch *scratch, bool has_doubts) {
    wide_float nearest = wide_splat(-FLT_MAX);
    for (int index = 0; index < TILE_PIXELS; index += LANES) {
        float *texels = &scratch->tile.nearness[0][index];
        const wide_float nearness = wide_load(texels);
        wide_int bits = (wide_int)nearness & ~DOUBT_BIT;
        if (has_doubts) {
            bits |= wide_int_select(wide_less(nearness, wide_load(&scratch->doubtful[index])),
                                    wide_int_splat(DOUBT_BIT), wide_int_splat(0));
        }
        wide_store(texels, (wide_float)bits);
        nearest = wide_max(nearest, nearness);
    }
    float greatest = -FLT_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        greatest = max_float(greatest, nearest[lane]);
    }
    return greatest;
}

static void copy_out(const raster_tile *tile, float *texels) {
    for (int y = 0; y < tile->height; y++) {
        float *row = texels + (size_t)(tile->y + y) * (size_t)tile->view->width + tile->x;
        int x = 0;
        for (; x + STRIP_WIDTH <= tile->width; x += STRIP_WIDTH) {
            memcpy(row + x, &tile->nearness[0][TILE_INDEX(x, y)], STRIP_WIDTH * sizeof(float));
        }
        for (; x < tile->width; x++) {
            row[x] = tile->nearness[0][TILE_INDEX(x, y)];
        }
    }
}

// Returns whether it has filled in `doubtful`.
static bool draw_entries(const cast_job *job, cast_scratch *scratch) {
    raster_tile *tile = &scratch->tile;
    tile_list *list = &scratch->list;
    bool has_doubts = false;
    for (size_t rank = 0; rank < list->entries.count; rank++) {
        const int32_t place = tile_list_place(list, rank);
        if (job->occlusion_culling && entry_is_hidden(tile, &list->entries.items[place])) {
            continue;
        }
        const uint32_t draw = list->entries.items[place].draw;
        const material *parameters = job->drawables[draw].material;
        const bool has_holes = parameters->alpha != ALPHA_OPAQUE && !parameters->shadow_only;
        for (int index = 0; has_holes && !has_doubts && index < TILE_PIXELS; index++) {
            scratch->doubtful[index] = -FLT_MAX;
        }
        has_doubts |= has_holes;

        // A blended surface casts a shadow where it is more opaque than not.
        cutout mask = {.tile = tile,
                       .list = list,
                       .object = &job->drawables[draw],
                       .draw = &job->bins.draws[draw],
                       .cutoff = parameters->alpha == ALPHA_MASK ? parameters->alpha_cutoff : 0.5F,
                       .doubtful = job->kind == CAST_CASTERS ? scratch->doubtful : NULL};
        const raster_pass pass = {.nearness_only = true,
                                  .occlusion_culling = job->occlusion_culling,
                                  .filter = has_holes ? KERNEL(cutout_filter) : NULL,
                                  .user = &mask};
        KERNEL(draw_patch)(tile, &pass, &job->bins, list, place);
    }
    return has_doubts;
}

bool KERNEL(cast_tile)(void *job, size_t index, int worker, tsr_error *error) {
    const cast_job *cast = job;
    const view *eye = cast->bins.view;
    cast_scratch *scratch = &cast->scratch[worker];
    tile_place(&scratch->tile, eye, sample_pattern_for(1), index);
    if (!tile_list_fill(&scratch->list, &cast->bins, &scratch->tile, error)) {
        return false;
    }
    KERNEL(tile_clear)(&scratch->tile);
    const bool has_doubts = draw_entries(cast, scratch);
    if (cast->kind == CAST_CASTERS) {
        cast->texels[(size_t)eye->width * (size_t)eye->height + index] = finish_texels(scratch, has_doubts);
    }
    copy_out(&scratch->tile, cast->texels);
    return true;
}
