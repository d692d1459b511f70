// Traced shadows: the reference for the maps.
#include "shade/shadow/light_rays.simd.h"
#include "trace/closest_hit.simd.h"

wide_float KERNEL(shadow_from_rays)(const frame_lighting *lighting, const prepared_light *lamp,
                                    const shadow_receiver *plane, wide_mask lanes) {
    const wide_vec3 origin =
        wide3_add_scaled(plane->position, plane->normal, wide_splat(2 * lighting->rounding));
    light_rays rays = light_rays_from(lamp, origin, plane->seed, lighting->soft_rays);
    wide_float blocked = wide_splat(0);
    while (light_rays_next(&rays)) {
        // As with the maps, the part of the disc that is below the surface's own horizon is not a shadow.
        const wide_mask above = lanes & wide_is_positive(wide3_dot(rays.ray.direction, plane->normal));
        const uint32_t hits = lighting->incoherent
                                  ? KERNEL(trace_occluded)(lighting->rays, &rays.ray, wide_bits(above),
                                                           TRACE_TOWARDS_LIGHT | TRACE_SKIP_TRANSMISSIVE)
                                  : KERNEL(trace_any_hit)(lighting->casters, &rays.ray, wide_bits(above));
        blocked += wide_keep(wide_mask_from_bits(hits), wide_splat(1));
    }
    return 1.0F - blocked / (float)rays.points.count;
}
