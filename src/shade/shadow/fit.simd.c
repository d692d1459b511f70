#include "shade/shadow/fit.h"

#include "shade/shadow/light_rays.simd.h"

bool KERNEL(sun_is_blocked_beyond)(const world_bvh *casters, const light *sun, vec3 point, float distance) {
    enum { RAYS = 16 };
    const prepared_light lamp = {.source = sun, .source_radius = light_source_radius(sun)};
    light_rays rays = light_rays_from(&lamp, wide3_splat(point), wide_int_splat(0), RAYS);
    while (light_rays_next(&rays)) {
        rays.ray.origin = wide3_add_scaled(wide3_splat(point), rays.ray.direction, wide_splat(distance));
        if (KERNEL(trace_any_hit)(casters, &rays.ray, 1)) {
            return true;
        }
    }
    return false;
}
