// Drawing one patch into one tile: cull its clusters, then transform, clip and cover their triangles.
#ifndef RASTER_PATCH_SIMD_H
#define RASTER_PATCH_SIMD_H

#include "raster/bins.h"
#include "raster/cover.simd.h"

// Whether nothing of this entry can show any more.
WIDE_INLINE bool entry_is_hidden(raster_tile *tile, const tile_entry *entry) {
    return KERNEL(tile_hides)(tile, entry->area, entry->nearest);
}

// Draws entry number `place` of the tile's list, and records there where it may have written.
void KERNEL(draw_patch)(raster_tile *tile, const raster_pass *pass, const raster_bins *bins, tile_list *list,
                        int32_t place);

WIDE_INLINE void gather_corner_indices(const uint32_t *indices, wide_int triangles, wide_int vertices[3]) {
    wide_float columns[4];
    wide_gather_rows((const void *)indices, triangles + triangles + triangles, columns);
    for (int corner = 0; corner < 3; corner++) {
        vertices[corner] = (wide_int)columns[corner];
    }
}

// The triangles of its mesh that ids of one draw stand for.
WIDE_INLINE wide_int triangles_of_ids(const tile_list *list, wide_int ids) {
    const wide_int places = (wide_int)((wide_uint)ids / PATCH_TRIANGLES);
    const wide_int patches =
        wide_all(wide_int_equal(places, wide_int_splat(places[0])))
            ? wide_int_splat((int32_t)list->entries.items[places[0]].patch_in_mesh)
            : wide_gather_bytes(&list->entries.items->patch_in_mesh, places * (int32_t)sizeof(tile_entry));
    return patches * PATCH_TRIANGLES + (ids & (PATCH_TRIANGLES - 1));
}

#endif
