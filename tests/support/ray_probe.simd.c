#include "support/ray_probe.h"

#include "trace/closest_hit.simd.h"
#include "trace/opacity.simd.h"

void KERNEL(probe_rays)(const ray_probe *probe) {
    const unsigned options =
        (probe->skips_back_faces ? TRACE_SKIP_BACK_FACES : 0) | (probe->hits_blended ? TRACE_HIT_BLENDED : 0);
    for (size_t first = 0; first < probe->count; first += LANES) {
        const wide_int pairs = wide_lane_numbers() * 2;
        const wide_ray rays = {wide3_gather(&probe->rays[first].origin, pairs),
                               wide3_gather(&probe->rays[first].direction, pairs), wide_splat(FLT_MAX),
                               wide_lane_numbers() + (int32_t)first + 1};
        wide_hit hits = {0};
        const uint32_t found =
            probe->any_hit ? KERNEL(trace_occluded)(probe->tree, &rays, ALL_LANE_BITS, options)
                           : KERNEL(trace_closest_hit)(probe->tree, &rays, ALL_LANE_BITS, options, &hits);
        for (int lane = 0; lane < LANES; lane++) {
            const surface_hit hit = {(uint32_t)hits.instance[lane],
                                     (uint32_t)hits.triangle[lane],
                                     {hits.weight[0][lane], hits.weight[1][lane]},
                                     hits.back >> lane & 1};
            probe->results[first + (size_t)lane] =
                (probe_result){found >> lane & 1, hits.distance[lane], hit};
        }
    }
}

void KERNEL(probe_opacity)(const instance *placed, uint32_t triangle, const vec2 *weights, size_t count,
                           float *opacities) {
    for (size_t first = 0; first < count; first += LANES) {
        wide_vec2 points = {wide_splat(0), wide_splat(0)};
        for (int lane = 0; lane < LANES; lane++) {
            points.x[lane] = weights[first + (size_t)lane].x;
            points.y[lane] = weights[first + (size_t)lane].y;
        }
        wide_store(opacities + first, KERNEL(triangle_opacity)(placed, triangle, &points));
    }
}
