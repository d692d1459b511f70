#include "shade/shadow/cast.h"

#include "raster/patch.simd.h"
#include "shade/cutout.simd.h"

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

bool KERNEL(cast_tile)(void *job, size_t index, int worker, tsr_error *error) {
    const cast_job *section = job;
    raster_tile *tile = &section->scratch[worker].tile;
    tile_list *list = &section->scratch[worker].list;
    tile_place(tile, section->bins.view, sample_pattern_for(1), index);
    if (!tile_list_fill(list, &section->bins, tile, error)) {
        return false;
    }
    KERNEL(tile_clear)(tile);
    for (size_t rank = 0; rank < list->entries.count; rank++) {
        const int32_t place = tile_list_place(list, rank);
        if (section->occlusion_culling && entry_is_hidden(tile, &list->entries.items[place])) {
            continue;
        }
        const uint32_t draw = list->entries.items[place].draw;
        const material *parameters = section->drawables[draw].material;

        // A blended surface casts a shadow where it is more opaque than not.
        cutout mask = {tile,
                       list,
                       &section->drawables[draw],
                       &section->bins.draws[draw],
                       1,
                       parameters->alpha == ALPHA_MASK ? parameters->alpha_cutoff : 0.5F};
        const raster_pass pass = {.nearness_only = true,
                                  .occlusion_culling = section->occlusion_culling,
                                  .filter = parameters->alpha == ALPHA_OPAQUE ? NULL : KERNEL(cutout_filter),
                                  .user = &mask};
        KERNEL(draw_patch)(tile, &pass, &section->bins, list, place);
    }
    copy_out(tile, section->texels);
    return true;
}
