#include "ao/traced.h"

#include "ao/directions.simd.h"
#include "base/hash.h"
#include "trace/any_hit.simd.h"

#define FIXED_POINT 16384.0F

float KERNEL(traced_open)(const occluder_tree *occluders, const direction_set *fan, float reach,
                          const surface_point *point, uint32_t seed, vec3 *bent_normal) {
    const affine frame = frame_around(point, seed);
    const uint32_t first_seed = (uint32_t)hash_mix(seed) >> 2;
    wide_ray rays = {.origin = wide3_splat(point->position), .length = wide_splat(reach)};
    wide_int open_sum[3] = {0};
    int counted = 0;
    int blocked = 0;
    for (int first = 0; first < fan->count; first += LANES) {
        rays.direction = wide3_transform_direction(&frame, directions_at(fan, first));
        rays.seed = wide_lane_numbers() + (int32_t)(first_seed + (uint32_t)first + 1);
        // The room past the last direction holds zeros, which this leaves out too.
        const uint32_t lanes =
            wide_bits(wide_is_positive(wide3_dot(rays.direction, wide3_splat(point->face_normal))));
        const uint32_t hits = KERNEL(trace_any_hit)(occluders->bvh, &rays, lanes);
        const wide_float open =
            wide_keep(wide_mask_from_bits(~hits & ALL_LANE_BITS), wide_splat(FIXED_POINT));
        open_sum[0] += wide_nearest_int(rays.direction.x * open);
        open_sum[1] += wide_nearest_int(rays.direction.y * open);
        open_sum[2] += wide_nearest_int(rays.direction.z * open);
        counted += __builtin_popcount(lanes);
        blocked += __builtin_popcount(hits);
    }
    const vec3 mean = {(float)sum_lanes(open_sum[0]), (float)sum_lanes(open_sum[1]),
                       (float)sum_lanes(open_sum[2])};
    *bent_normal = blocked > 0 ? vec3_normalize_or(mean, point->normal) : point->normal;
    return 1 - (float)blocked / (float)max_int(counted, 1);
}

void KERNEL(traced_look_up)(const occluder_tree *occluders, const direction_set *fan, float reach,
                            const ao_query *query, ao_answer *answer) {
    vec3 bent_normal = {0};
    float open = 1;
    for (int lane = 0; lane < LANES; lane++) {
        if (lane < query->count) {
            const surface_point point =
                hit_point_near(occluders->world, query_hit(query, lane), query_position(query, lane));
            open =
                KERNEL(traced_open)(occluders, fan, reach, &point, (uint32_t)query->seed[lane], &bent_normal);
        }
        answer->open[lane] = open;
        for (int axis = 0; axis < 3; axis++) {
            answer->bent_normal[axis][lane] = vec3_component(bent_normal, axis);
        }
    }
}
