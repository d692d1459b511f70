#include "render/splat.simd.h"

#include "raster/tile.simd.h"
#include "shade/sampler.simd.h"

// The share of a pixel that is within the billboard's two edges across one axis.
WIDE_INLINE wide_float edge_cover(wide_float from_middle, float width) {
    return wide_saturate((0.5F - wide_abs(from_middle)) * width + 0.5F);
}

WIDE_INLINE void blend_plane(float *stored, wide_mask lanes, wide_float rest, wide_float added) {
    const wide_float under = wide_load(stored);
    wide_store(stored, wide_select(lanes, under * rest + added, under));
}

WIDE_INLINE void blend_block(const tile_context *work, const splat *board, int index,
                             const wide_mask *in_front, wide_vec3 color, wide_float alpha) {
    const frame_job *job = work->job;
    const wide_float rest = 1.0F - alpha;
    const wide_vec3 weighted = wide3_scale(color, alpha);
    for (int sample = 0; sample < job->samples->count; sample++) {
        float *stored = color_buffer_plane(job, work->scratch, sample, SHADED_COLOR) + index;
        blend_plane(stored, in_front[sample], rest, weighted.x);
        blend_plane(stored + TILE_PLANE, in_front[sample], rest, weighted.y);
        blend_plane(stored + 2 * TILE_PLANE, in_front[sample], rest, weighted.z);
        blend_plane(stored + SHADED_ALPHA * TILE_PLANE, in_front[sample], rest, alpha);
        for (int channel = SHADED_OCCLUSION; channel < job->channel_count; channel++) {
            const wide_float albedo[3] = {weighted.x, weighted.y, weighted.z};
            const wide_float value =
                channel >= SHADED_ALBEDO ? albedo[channel - SHADED_ALBEDO]
                : channel >= SHADED_NORMAL
                    ? -vec3_component(job->view->forward, channel - SHADED_NORMAL) * alpha
                    : wide_splat(0);
            blend_plane(stored + channel * TILE_PLANE, in_front[sample], rest, value);
        }
    }
    // As with other blended surfaces, the depth and id layers show the nearest that is more opaque than not.
    raster_tile *tile = &work->scratch->tile;
    FOR_EACH_BIT (lane, wide_bits(in_front[0] & wide_less_equal(wide_splat(0.5F), alpha))) {
        tile->nearness[0][index + lane] = board->nearness;
        tile->triangle[0][index + lane] = -(int32_t)board->cloud->object_id;
    }
}

void KERNEL(draw_splat)(const tile_context *work, const splat *board, pixel_rectangle area) {
    const raster_tile *tile = &work->scratch->tile;
    const material_map *maps = board->cloud->material->maps;
    const material_map *either = &maps[maps[MAP_COLOR].texture ? MAP_COLOR : MAP_OPACITY]; // of one image
    const vec2 slope = board->u_slope;
    const varying2 uv = {.dx = {wide_splat(slope.x), wide_splat(-slope.y)},
                         .dy = {wide_splat(slope.y), wide_splat(slope.x)}};
    footprint texels;
    KERNEL(measure_footprint)(&texels, either, &uv, 1);
    FOR_EACH_BLOCK (x, y, area) {
        const int index = TILE_INDEX(x, y);
        const wide_vec2 pixel = pixel_centers(tile, wide_lane_numbers() + index);
        const wide_vec2 offset = {pixel.x - board->center.x, pixel.y - board->center.y};
        const wide_float across = offset.x * slope.x + offset.y * slope.y;
        const wide_float down = offset.y * slope.x - offset.x * slope.y;
        const wide_float cover = edge_cover(across, board->width) * edge_cover(down, board->width);
        // Blocks reach past the area by more or less, with the width of a vector.
        const wide_int column = block_columns() + x;
        const wide_int row = block_rows() + y;
        const wide_mask covered = wide_is_positive(cover) &
                                  wide_int_equal(wide_int_clamp(column, area.left, area.right), column) &
                                  wide_int_equal(wide_int_clamp(row, area.top, area.bottom), row);
        wide_mask in_front[MAX_SAMPLES];
        wide_mask shows = wide_mask_from_bits(0);
        for (int sample = 0; sample < tile->samples->count; sample++) {
            in_front[sample] = covered & wide_less_equal(wide_load(&tile->nearness[sample][index]),
                                                         wide_splat(board->nearness));
            shows |= in_front[sample];
        }
        if (!wide_any(shows)) {
            continue;
        }
        look_up_plan plan;
        KERNEL(plan_look_ups)(&plan, either, &texels, &(wide_vec2){across + 0.5F, down + 0.5F});
        wide_vec3 color = wide3_splat(board->color);
        if (maps[MAP_COLOR].texture) {
            color = wide3_multiply(color, KERNEL(read_texture)(maps[MAP_COLOR].texture, &plan));
        }
        const wide_float opacity = maps[MAP_OPACITY].texture
                                       ? KERNEL(read_texture)(maps[MAP_OPACITY].texture, &plan).x
                                       : wide_splat(1);
        blend_block(work, board, index, in_front, color, wide_saturate(opacity * cover * board->opacity));
    }
}
