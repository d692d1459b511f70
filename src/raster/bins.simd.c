#include "raster/bins.h"

#include "raster/extent.simd.h"

static size_t draw_of_patch(const raster_bins *bins, size_t patch) {
    size_t low = 0;
    size_t high = bins->draw_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(bins->first_patch[middle] <= patch ? &low : &high) = middle;
    }
    return low;
}

// Measures `count` consecutive patches of one draw, one a lane.
static void measure(const raster_bins *bins, size_t draw_index, size_t first, int count) {
    const view *eye = bins->view;
    const raster_draw *draw = &bins->draws[draw_index];
    const size_t first_in_mesh = first - bins->first_patch[draw_index];
    const box *bounds = &draw->mesh->patches[first_in_mesh].bounds;
    const wide_int offsets = wide_int_min(wide_lane_numbers(), wide_int_splat(count - 1)) *
                             (int32_t)(sizeof(mesh_patch) / sizeof(float));
    wide_float low[4];
    wide_float high[4];
    wide_gather_rows(&bounds->low.x, offsets, low);
    wide_gather_rows(&bounds->high.x, offsets, high);
    const wide_extent extent = box_extent(eye, &draw->view_from_object, (wide_vec3){low[0], low[1], low[2]},
                                          (wide_vec3){high[0], high[1], high[2]});

    for (int lane = 0; lane < count; lane++) {
        const pixel_rectangle area = {max_int(extent.left[lane], 0), max_int(extent.top[lane], 0),
                                      min_int(extent.right[lane], eye->width - 1),
                                      min_int(extent.bottom[lane], eye->height - 1)};
        const bool seen = (wide_bits(extent.ahead) >> lane & 1) && !rectangle_is_empty(area);
        binned_patch *patch = &bins->patches[first + (size_t)lane];
        patch->draw = (uint32_t)draw_index;
        patch->patch = (uint32_t)first_in_mesh + (uint32_t)lane;
        patch->nearest = extent.nearest[lane];
        patch->left = (int16_t)area.left;
        patch->right = (int16_t)area.right;
        patch->top = (int16_t)(seen ? area.top : 0);
        patch->bottom = (int16_t)(seen ? area.bottom : -1);
    }
}

void KERNEL(bins_measure)(void *bins, size_t first, size_t end) {
    const size_t *first_patch = ((const raster_bins *)bins)->first_patch;
    for (size_t draw = draw_of_patch(bins, first); first < end; draw++) {
        const size_t stop = first_patch[draw + 1] < end ? first_patch[draw + 1] : end;
        while (first < stop) {
            const int count = min_int((int)(stop - first), LANES);
            measure(bins, draw, first, count);
            first += (size_t)count;
        }
    }
}
