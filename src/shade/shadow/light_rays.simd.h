// Rays from points to a light. A light with a size is a disc that faces the point.
#ifndef SHADE_SHADOW_LIGHT_RAYS_SIMD_H
#define SHADE_SHADOW_LIGHT_RAYS_SIMD_H

#include "shade/shadow/receive.simd.h"
#include "trace/any_hit.simd.h"

typedef struct light_rays {
    wide_ray ray;
    wide_vec3 to_center, right, up;
    spiral points;
} light_rays;

// `soft_count` rays if the light has a size, and otherwise one.
WIDE_INLINE light_rays light_rays_from(const prepared_light *lamp, wide_vec3 origin, wide_int seed,
                                       int soft_count) {
    const light *source = lamp->source;
    const bool endless = source->type == LIGHT_DIRECTIONAL;
    const wide_vec3 to_center = endless ? wide3_splat(vec3_scale(source->direction, -1))
                                        : wide3_subtract(wide3_splat(source->position), origin);
    const wide_vec3 axis = wide3_normalize(to_center);
    const wide_vec3 other = wide3_select(wide_less(wide_abs(axis.y), wide_splat(0.9F)),
                                         wide3_splat((vec3){0, 1, 0}), wide3_splat((vec3){1, 0, 0}));
    const wide_vec3 right =
        wide3_scale(wide3_normalize(wide3_cross(axis, other)), wide_splat(lamp->source_radius));
    return (light_rays){{.origin = origin, .length = wide_splat(endless ? FLT_MAX : 1)},
                        to_center,
                        right,
                        wide3_cross(axis, right),
                        spiral_start(seed, lamp->source_radius > 0 ? soft_count : 1)};
}

// Aims the ray at the next point, from the middle of the disc outwards. False when there are no more.
WIDE_INLINE bool light_rays_next(light_rays *rays) {
    if (rays->points.index == rays->points.count) {
        return false;
    }
    const wide_vec2 on_disc = spiral_next(&rays->points);
    rays->ray.direction =
        wide3_add_scaled(wide3_add_scaled(rays->to_center, rays->right, on_disc.x), rays->up, on_disc.y);
    return true;
}

#endif
