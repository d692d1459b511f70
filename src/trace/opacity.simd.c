#include "trace/opacity.simd.h"

#include "trace/hit.h"

// Floats from 2^23 on are whole already.
WIDE_INLINE wide_float whole_below(wide_float value) {
    return wide_select(wide_less(wide_abs(value), wide_splat(0x1p23F)),
                       wide_from_int(wide_floor_to_int(value)), value);
}

// Into [0, 1].
WIDE_INLINE wide_float wrap_coordinate(wide_float coordinate, texture_wrap wrap) {
    if (wrap == WRAP_REPEAT) {
        coordinate -= whole_below(coordinate);
    } else if (wrap == WRAP_MIRROR) {
        coordinate = 1.0F - wide_abs(coordinate - 2.0F * whole_below(coordinate * 0.5F) - 1.0F);
    }
    return wide_saturate(coordinate);
}

WIDE_INLINE wide_float share_of(wide_int codes) {
    return wide_from_int(codes & UINT16_MAX) / (float)UINT16_MAX;
}

// As texture_lookup, in the finest level of a scalar texture.
WIDE_INLINE wide_float read_opacity(const texture *map, wide_vec2 uv) {
    const float inset = map->options.nearest ? 0 : 0.5F;
    const wide_float x = wrap_coordinate(uv.x, map->options.wrap_u) * (float)map->width - inset;
    const wide_float y = wrap_coordinate(uv.y, map->options.wrap_v) * (float)map->height - inset;
    const wide_int column = wide_floor_int(x);
    const wide_int row = wide_floor_int(y);
    wide_int left;
    wide_int right;
    wide_gather_pairs(map->texels, (row + 1) * (map->width + 2) + column + 1, &left, &right);
    if (map->options.nearest) {
        return share_of(left);
    }
    const wide_float across = x - wide_from_int(column);
    return wide_lerp(wide_lerp(share_of(left), share_of(right), across),
                     wide_lerp(share_of(left >> 16), share_of(right >> 16), across), y - wide_from_int(row));
}

WIDE_INLINE wide_vec2 map_place(const mesh *shape, const material_map *map, const uint32_t *indices,
                                const wide_float weights[3]) {
    const vec2 *uvs = shape->uvs[map->uv_set];
    wide_vec2 uv = {wide_splat(0), wide_splat(0)};
    for (int corner = 0; uvs && corner < 3; corner++) {
        uv.x += uvs[indices[corner]].x * weights[corner];
        uv.y += uvs[indices[corner]].y * weights[corner];
    }
    const uv_transform *transform = &map->transform;
    return (wide_vec2){uv.x * transform->u_axis.x + uv.y * transform->v_axis.x + transform->offset.x,
                       uv.x * transform->u_axis.y + uv.y * transform->v_axis.y + transform->offset.y};
}

wide_float KERNEL(triangle_opacity)(const instance *placed, uint32_t triangle, const wide_vec2 *weights) {
    const material *surface = placed->material;
    const mesh *shape = placed->mesh;
    const uint32_t *indices = shape->indices + 3 * (size_t)triangle;
    const wide_float all[3] = {1.0F - weights->x - weights->y, weights->x, weights->y};
    wide_float alpha = wide_splat(surface->opacity);
    if (shape->colors) {
        alpha *= shape->colors[indices[0]].w * all[0] + shape->colors[indices[1]].w * all[1] +
                 shape->colors[indices[2]].w * all[2];
    }
    const material_map *map = &surface->maps[MAP_OPACITY];
    if (map->texture) {
        alpha *= read_opacity(map->texture, map_place(shape, map, indices, all));
    }
    return surface->alpha == ALPHA_MASK
               ? wide_keep(wide_less_equal(wide_splat(surface->alpha_cutoff), alpha), wide_splat(1))
               : wide_saturate(alpha);
}

uint32_t KERNEL(triangle_stops_rays)(const world *posed, uint32_t instance_index, uint32_t triangle,
                                     const wide_vec2 *weights, const wide_int *seeds, uint32_t hits) {
    const wide_float opacity = KERNEL(triangle_opacity)(&posed->instances[instance_index], triangle, weights);
    hits &= wide_bits(wide_is_positive(opacity));
    FOR_EACH_BIT (lane, hits & wide_bits(wide_less(opacity, wide_splat(1)))) {
        const surface_hit hit = {.instance = instance_index, .triangle = triangle};
        hits ^= (uint32_t)!opacity_stops_ray(opacity[lane], hit, (uint32_t)(*seeds)[lane]) << lane;
    }
    return hits;
}
