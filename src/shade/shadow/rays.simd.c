// Traced shadows: the reference for the maps. A light with a size is a disc that faces the point.
#include "shade/shadow/receive.simd.h"
#include "trace/any_hit.simd.h"

enum { SOFT_RAYS = 64 };

wide_float KERNEL(shadow_from_rays)(const frame_lighting *lighting, const prepared_light *lamp,
                                    const shadow_receiver *plane, wide_mask lanes) {
    const light *source = lamp->source;
    const bool endless = source->type == LIGHT_DIRECTIONAL;
    wide_ray ray = {.origin =
                        wide3_add_scaled(plane->position, plane->normal, wide_splat(2 * lighting->rounding)),
                    .length = wide_splat(endless ? FLT_MAX : 1)};
    const wide_vec3 to_center = endless ? wide3_splat(vec3_scale(source->direction, -1))
                                        : wide3_subtract(wide3_splat(source->position), ray.origin);
    const wide_vec3 axis = wide3_normalize(to_center);
    const wide_vec3 other = wide3_select(wide_less(wide_abs(axis.y), wide_splat(0.9F)),
                                         wide3_splat((vec3){0, 1, 0}), wide3_splat((vec3){1, 0, 0}));
    const wide_vec3 right =
        wide3_scale(wide3_normalize(wide3_cross(axis, other)), wide_splat(lamp->source_radius));
    const wide_vec3 up = wide3_cross(axis, right);

    // As with the maps, the part of the disc that is below the surface's own horizon is not a shadow.
    const int count = lamp->source_radius > 0 ? SOFT_RAYS : 1;
    spiral points = spiral_start(plane->seed, count);
    wide_float blocked = wide_splat(0);
    for (int i = 0; i < count; i++) {
        const wide_vec2 on_disc = spiral_next(&points);
        ray.direction = wide3_add_scaled(wide3_add_scaled(to_center, right, on_disc.x), up, on_disc.y);
        const wide_mask above = lanes & wide_is_positive(wide3_dot(ray.direction, plane->normal));
        const uint32_t hits = KERNEL(trace_any_hit)(lighting->casters, &ray, wide_bits(above));
        blocked += wide_keep(wide_mask_from_bits(hits), wide_splat(1));
    }
    return 1.0F - blocked / (float)count;
}
