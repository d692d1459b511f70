// The triangles of raster/point_sprites.h.
#ifndef RASTER_POINT_SPRITES_SIMD_H
#define RASTER_POINT_SPRITES_SIMD_H

#include "base/wide_vector.h"
#include "mesh/mesh.h"
#include "raster/point_sprites.h"

// Returns the vertex of each triangle's point. With its corners numbered down and then across, a square's
// triangles are 0 1 2 and 2 1 3.
WIDE_INLINE wide_int sprite_corners(const point_sprites *sprites, const mesh *cloud, wide_int triangles,
                                    wide_vec3 corners[3]) {
    const wide_int vertices = wide_gather_bytes(cloud->indices, (triangles >> 1) * (int32_t)sizeof(uint32_t));
    const view *eye = sprites->eye;
    const wide_vec3 center =
        wide3_transform_point(&sprites->world_from_cloud, wide3_gather(cloud->positions, vertices));
    const wide_float depth =
        view_is_perspective(eye)
            ? wide3_dot(wide3_subtract(center, wide3_splat(eye->eye)), wide3_splat(eye->forward))
            : wide_splat(1);
    const wide_float size = 0.5F * sprites->pixels_wide * (depth / eye->scale);
    const wide_mask is_first = wide_int_equal(triangles & 1, wide_int_splat(0));
    const wide_vec3 falling = wide3_splat(vec3_add(eye->right, eye->down));
    const wide_vec3 rising = wide3_splat(vec3_subtract(eye->right, eye->down));
    corners[0] = wide3_add_scaled(center, wide3_select(is_first, wide3_negate(falling), rising), size);
    corners[1] = wide3_add_scaled(center, wide3_negate(rising), size);
    corners[2] = wide3_add_scaled(center, wide3_select(is_first, rising, falling), size);
    return vertices;
}

#endif
