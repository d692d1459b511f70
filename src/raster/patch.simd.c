#include "raster/patch.simd.h"

#include "raster/extent.simd.h"
#include "raster/point_sprites.simd.h"

typedef struct patch_job {
    raster_tile *tile;
    const raster_pass *pass;
    const raster_draw *draw;
    kept_winding kept;
    int32_t first_triangle;     // of the patch, in its mesh
    int32_t first_id;           // of the patch, in the tile
    int32_t origin_x, origin_y; // the view's centre, in subpixels from the centre of the tile's first pixel
} patch_job;

// Positions come in subpixels from the view's centre. The clamp keeps idle lanes and rounding in range.
WIDE_INLINE void snap_corner(const patch_job *job, screen_triangles *triangles, int corner, wide_float x,
                             wide_float y) {
    const float band = (float)GUARD_BAND * SUBPIXELS;
    triangles->x[corner] = wide_nearest_int(wide_clamp(x, -band, band)) + job->origin_x;
    triangles->y[corner] = wide_nearest_int(wide_clamp(y, -band, band)) + job->origin_y;
}

static void draw_clipped(const patch_job *job, const vec3 corners[3], int32_t id) {
    projected_corner polygon[MAX_CLIPPED_CORNERS];
    const int fan_size = clip_triangle(job->tile->view, corners, polygon) - 2;
    if (fan_size > 0 && !job->draw->sprites) {
        const placed_triangle exact = triangle_placed(job->draw->mesh, job->draw->world_from_object,
                                                      (uint32_t)(id - job->first_id + job->first_triangle));
        clip_refine_nearness(job->tile->view, &exact, polygon, fan_size + 2);
    }
    for (int first = 0; first < fan_size; first += LANES) {
        screen_triangles fan = {.id = wide_int_splat(id)};
        const int count = min_int(fan_size - first, LANES);
        for (int corner = 0; corner < 3; corner++) {
            wide_float x = {0};
            wide_float y = {0};
            for (int lane = 0; lane < count; lane++) {
                const projected_corner *point = &polygon[corner == 0 ? 0 : first + lane + corner];
                x[lane] = point->x;
                y[lane] = point->y;
                fan.nearness[corner][lane] = point->nearness;
            }
            snap_corner(job, &fan, corner, x, y);
        }
        const wide_mask lanes = wide_first_lanes(count);
        KERNEL(cover_triangles)(job->tile, job->pass, &fan, &lanes, 1, job->kept);
    }
}

// Draws the triangles that need clipping and may touch the tile. Returns the lanes that need none.
static wide_mask draw_those_to_clip(const patch_job *job, const wide_vec3 corners[3], wide_int ids,
                                    wide_mask lanes) {
    const view *eye = job->tile->view;
    const float left = (float)(job->tile->x - 1) - eye->center.x;
    const float top = (float)(job->tile->y - 1) - eye->center.y;
    wide_mask outside = wide_mask_from_bits(0);
    wide_mask all_past[5] = {lanes, lanes, lanes, lanes, lanes}; // the near plane, and each side of the tile
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 p = corners[corner];
        const wide_float w = view_is_perspective(eye) ? p.z : wide_splat(1);
        const wide_mask behind = wide_less(p.z, wide_splat(eye->near));
        outside |= behind | wide_less(w * (float)GUARD_BAND, wide_max(wide_abs(p.x), wide_abs(p.y)));
        all_past[0] &= behind;
        all_past[1] &= wide_less(p.x, w * left);
        all_past[2] &= wide_less(p.y, w * top);
        all_past[3] &= wide_less(w * (left + TILE_SIDE + 2), p.x);
        all_past[4] &= wide_less(w * (top + TILE_SIDE + 2), p.y);
    }
    const wide_mask misses = all_past[0] | all_past[1] | all_past[2] | all_past[3] | all_past[4];
    FOR_EACH_BIT (lane, wide_bits(lanes & outside & ~misses)) {
        const vec3 triangle[3] = {wide3_lane(corners[0], (int)lane), wide3_lane(corners[1], (int)lane),
                                  wide3_lane(corners[2], (int)lane)};
        draw_clipped(job, triangle, ids[lane]);
    }
    return lanes & ~outside;
}

// Takes `count` triangles from place `first` in the patch. Returns the lanes that are still to be drawn.
WIDE_INLINE wide_mask project_triangles(const patch_job *job, int first, int count, bool may_need_clipping,
                                        bool are_sprites, screen_triangles *triangles) {
    const mesh *shape = job->draw->mesh;
    const wide_int places = wide_int_min(wide_lane_numbers(), wide_int_splat(count - 1)) + first;
    wide_int vertices[3];
    wide_vec3 corners[3];
    if (are_sprites) {
        sprite_corners(job->draw->sprites, shape, places + job->first_triangle, corners);
    } else {
        gather_corner_indices(shape->indices, places + job->first_triangle, vertices);
    }

    const bool perspective = view_is_perspective(job->tile->view);
    triangles->id = places + job->first_id;
    for (int corner = 0; corner < 3; corner++) {
        const wide_vec3 p = wide3_transform_point(
            &job->draw->view_from_object,
            are_sprites ? corners[corner] : wide3_gather(shape->positions, vertices[corner]));
        const wide_float nearness = perspective ? 1.0F / p.z : -p.z;
        const wide_float factor = perspective ? nearness * (float)SUBPIXELS : wide_splat(SUBPIXELS);
        snap_corner(job, triangles, corner, p.x * factor, p.y * factor);
        triangles->nearness[corner] = nearness;
        corners[corner] = p;
    }
    const wide_mask lanes = wide_first_lanes(count);
    return may_need_clipping ? draw_those_to_clip(job, corners, triangles->id, lanes) : lanes;
}

// All are projected before any is drawn, so that the waits for their vertices overlap.
WIDE_INLINE void draw_triangles(const patch_job *job, int start, int end, bool may_need_clipping,
                                bool are_sprites) {
    screen_triangles triangles[CLUSTER_TRIANGLES / LANES];
    wide_mask lanes[CLUSTER_TRIANGLES / LANES];
    int count = 0;
    for (int place = start; place < end; place += LANES, count++) {
        lanes[count] = project_triangles(job, place, min_int(end - place, LANES), may_need_clipping,
                                         are_sprites, &triangles[count]);
    }
    KERNEL(cover_triangles)(job->tile, job->pass, triangles, lanes, count, job->kept);
}

static void draw_cluster(const patch_job *job, int start, int end, bool may_need_clipping) {
    if (job->draw->sprites) {
        draw_triangles(job, start, end, may_need_clipping, true);
    } else {
        draw_triangles(job, start, end, may_need_clipping, false);
    }
}

WIDE_INLINE wide_vec3 load_clusters(const float components[3][PATCH_CLUSTERS], int first) {
    return (wide_vec3){wide_load(&components[0][first]), wide_load(&components[1][first]),
                       wide_load(&components[2][first])};
}

// A face is seen from behind when the line of sight is within 90 degrees of its normal. That holds for a
// whole cluster when every line of sight to its bounding sphere is within 90 degrees, less the cone's angle,
// of the cone's axis.
static wide_mask clusters_facing_away(const patch_job *job, const mesh_patch *patch, int first) {
    const wide_vec3 axis = load_clusters(patch->cone_axis, first);
    const wide_float sine = wide_load(&patch->cone_sine[first]) + 0.01F;
    const wide_vec3 viewpoint = wide3_splat(job->draw->viewpoint);
    if (!view_is_perspective(job->tile->view)) {
        return wide_less(sine, wide3_dot(axis, viewpoint));
    }
    const wide_vec3 low = load_clusters(patch->low, first);
    const wide_vec3 half =
        wide3_scale(wide3_subtract(load_clusters(patch->high, first), low), wide_splat(0.5F));
    const wide_vec3 sight = wide3_subtract(wide3_add(low, half), viewpoint);
    const wide_float radius = wide3_length(half);
    return wide_less(sine * (wide3_length(sight) + radius), wide3_dot(axis, sight) - radius);
}

// Draws up to LANES clusters from number `first`, and returns a bit for each that was not culled.
static uint32_t draw_clusters(const patch_job *job, tile_entry *entry, int first, int triangle_count) {
    raster_tile *tile = job->tile;
    const mesh_patch *patch = &job->draw->mesh->patches[entry->patch->patch];
    const wide_extent extent =
        box_extent(tile->view, &job->draw->view_from_object, load_clusters(patch->low, first),
                   load_clusters(patch->high, first));
    const wide_int left = wide_int_max(extent.left - tile->x, wide_int_splat(0));
    const wide_int top = wide_int_max(extent.top - tile->y, wide_int_splat(0));
    const wide_int right = wide_int_min(extent.right - tile->x, wide_int_splat(tile->width - 1));
    const wide_int bottom = wide_int_min(extent.bottom - tile->y, wide_int_splat(tile->height - 1));

    const int cluster_count = (triangle_count + CLUSTER_TRIANGLES - 1) / CLUSTER_TRIANGLES;
    wide_mask seen = wide_first_lanes(cluster_count - first) & extent.ahead &
                     ~(wide_int_less(right, left) | wide_int_less(bottom, top));
    if (job->draw->cull_clusters) {
        seen &= ~clusters_facing_away(job, patch, first);
    }
    uint32_t drawn = 0;
    FOR_EACH_BIT (lane, wide_bits(seen)) {
        const pixel_rectangle area = {left[lane], top[lane], right[lane], bottom[lane]};
        if (job->pass->occlusion_culling && KERNEL(tile_hides)(tile, area, extent.nearest[lane])) {
            continue;
        }
        const int start = (first + (int)lane) * CLUSTER_TRIANGLES;
        draw_cluster(job, start, min_int(start + CLUSTER_TRIANGLES, triangle_count),
                     wide_bits(extent.may_need_clipping) >> lane & 1);
        entry->drawn = rectangle_union(entry->drawn, area);
        drawn |= 1U << lane;
    }
    return drawn;
}

static int32_t subpixels_from_tile(float center, int tile_start) {
    return (int32_t)((center - 0.5F) * SUBPIXELS) - tile_start * SUBPIXELS;
}

void KERNEL(draw_patch)(raster_tile *tile, const raster_pass *pass, const raster_bins *bins, tile_list *list,
                        int32_t place) {
    tile_entry *entry = &list->entries.items[place];
    binned_patch *patch = entry->patch;
    const raster_draw *draw = &bins->draws[patch->draw];
    const kept_winding front = draw->mirrored ? KEEP_CLOCKWISE : KEEP_COUNTER_CLOCKWISE;
    const patch_job job = {.tile = tile,
                           .pass = pass,
                           .draw = draw,
                           .kept = draw->cull_back ? front : KEEP_BOTH,
                           .first_triangle = (int32_t)patch->patch * PATCH_TRIANGLES,
                           .first_id = place * PATCH_TRIANGLES,
                           .origin_x = subpixels_from_tile(tile->view->center.x, tile->x),
                           .origin_y = subpixels_from_tile(tile->view->center.y, tile->y)};
    const int triangle_count =
        min_int((int)mesh_triangle_count(draw->mesh) - job.first_triangle, PATCH_TRIANGLES);
    uint32_t drawn = 0;
    for (int first = 0; first * CLUSTER_TRIANGLES < triangle_count; first += LANES) {
        drawn |= draw_clusters(&job, entry, first, triangle_count) << first;
    }
    if (drawn) {
        atomic_fetch_or_explicit(&patch->drawn_clusters, (uint16_t)drawn, memory_order_relaxed);
    }
}
