#include "shade/cutout.simd.h"

#include "shade/material_inputs.simd.h"

wide_int KERNEL(cutout_filter)(void *user, const block_fragments *fragments) {
    const cutout *mask = user;
    const raster_tile *tile = mask->tile;
    const wide_vec2 centers = pixel_centers(tile, wide_lane_numbers() + fragments->index);
    const wide_int triangle = triangles_of_ids(mask->list, wide_int_splat(fragments->triangle));
    surface point;
    KERNEL(surface_at_pixels)(&point, mask->object, mask->draw, tile->view, triangle, &centers);
    const wide_mask hole =
        wide_less(KERNEL(material_opacity)(&point, mask->anisotropy), wide_splat(mask->cutoff));
    return wide_int_select(hole, wide_int_splat(0), fragments->coverage);
}
