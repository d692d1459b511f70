#include "ao/alpha_cover.simd.h"

#include "ao/directions.simd.h"
#include "trace/opacity.simd.h"

// The errors of many triangles cancel, while the few of a card that is placed many times have each their own.
enum { SAMPLES_PER_MESH = 1 << 18, FEWEST_SAMPLES = 32, MOST_SAMPLES = 2048, SAMPLE_UNIT = 1 << 16 };

// Roberts's R2 sequence, folded into the triangle.
WIDE_INLINE wide_vec2 sample_weights(wide_uint index) {
    const wide_float u = wide_from_int((wide_int)(index * 0xc13fa9a9U >> 8)) * 0x1p-24F;
    const wide_float v = wide_from_int((wide_int)(index * 0x91e10da6U >> 8)) * 0x1p-24F;
    const wide_mask outside = wide_less(wide_splat(1), u + v);
    return (wide_vec2){wide_select(outside, 1.0F - u, u), wide_select(outside, 1.0F - v, v)};
}

static alpha_cover measure_cover(const instance *placed, uint32_t triangle) {
    const int share = (int)(SAMPLES_PER_MESH / placed->mesh->primitive_count);
    const int count = clamp_int(share, FEWEST_SAMPLES, MOST_SAMPLES) / MAX_LANES * MAX_LANES;
    wide_int sums[3] = {0};
    for (int first = 0; first < count; first += LANES) {
        const wide_vec2 weights =
            sample_weights((wide_uint)(wide_lane_numbers() + first) + triangle * MOST_SAMPLES);
        const wide_float opacity = KERNEL(triangle_opacity)(placed, triangle, &weights) * (float)SAMPLE_UNIT;
        sums[0] += wide_nearest_int(opacity);
        sums[1] += wide_nearest_int(opacity * weights.x);
        sums[2] += wide_nearest_int(opacity * weights.y);
    }
    const float total = (float)sum_lanes(sums[0]);
    const float scale = UINT8_MAX / max_float(total, 1);
    return (alpha_cover){(uint16_t)(1.5F + ALPHA_SIZES * sqrtf(total / (float)(SAMPLE_UNIT * count))),
                         {(uint8_t)(0.5F + (float)sum_lanes(sums[1]) * scale),
                          (uint8_t)(0.5F + (float)sum_lanes(sums[2]) * scale)}};
}

void KERNEL(shrink_to_covers)(const instance *placed, alpha_cover *covers, const uint32_t *triangles,
                              uint32_t lanes, wide_vec3 corners[3]) {
    float values[3][LANES] = {{0}};
    FOR_EACH_BIT (lane, lanes) {
        alpha_cover cover;
        __atomic_load(&covers[triangles[lane]], &cover, __ATOMIC_RELAXED);
        if (cover.size == 0) {
            cover = measure_cover(placed, triangles[lane]);
            __atomic_store(&covers[triangles[lane]], &cover, __ATOMIC_RELAXED);
        }
        values[0][lane] = (float)(cover.size - 1) * (1.0F / ALPHA_SIZES);
        values[1][lane] = (float)cover.center[0] * (1.0F / UINT8_MAX);
        values[2][lane] = (float)cover.center[1] * (1.0F / UINT8_MAX);
    }
    const wide_float size = wide_load(values[0]);
    const wide_vec3 edges[2] = {wide3_subtract(corners[1], corners[0]),
                                wide3_subtract(corners[2], corners[0])};
    const wide_vec3 first =
        wide3_add_scaled(wide3_add_scaled(corners[0], edges[0], wide_load(values[1]) - size / 3.0F), edges[1],
                         wide_load(values[2]) - size / 3.0F);
    // A whole triangle keeps its corners to the bit, so that no direction slips between it and the next.
    const wide_mask shrunk = wide_mask_from_bits(lanes) & wide_less(size, wide_splat(1));
    corners[0] = wide3_select(shrunk, first, corners[0]);
    corners[1] = wide3_select(shrunk, wide3_add_scaled(first, edges[0], size), corners[1]);
    corners[2] = wide3_select(shrunk, wide3_add_scaled(first, edges[1], size), corners[2]);
}
