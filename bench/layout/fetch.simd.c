#include "layout/fetch.h"

#include "raster/patch.simd.h"

WIDE_INLINE void find_corners(const layout *vertices, wide_int triangles, wide_int corners[3]) {
    if (vertices->indices) {
        gather_corner_indices(vertices->indices, triangles, corners);
        return;
    }
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = triangles * 3 + corner;
    }
}

WIDE_INLINE wide_vec3 fetch(const layout *vertices, int stream, wide_int vertex) {
    wide_float columns[4];
    wide_gather_rows(vertices->streams[stream], vertex * vertices->strides[stream], columns);
    return (wide_vec3){columns[0], columns[1], stream == STREAM_UV ? wide_splat(0) : columns[2]};
}

static float sum_of(wide_vec3 sums) {
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum += sums.x[lane] + sums.y[lane] + sums.z[lane];
    }
    return sum;
}

float KERNEL(fetch_to_rasterize)(const layout *vertices, const affine *view_from_object) {
    wide_vec3 sums = {0};
    for (int first = 0; first < vertices->triangle_count; first += LANES) {
        wide_int corners[3];
        find_corners(vertices, wide_lane_numbers() + first, corners);
        for (int corner = 0; corner < 3; corner++) {
            const wide_vec3 p =
                wide3_transform_point(view_from_object, fetch(vertices, STREAM_POSITION, corners[corner]));
            sums = wide3_add_scaled(sums, p, 1.0F / p.z);
        }
    }
    return sum_of(sums);
}

float KERNEL(fetch_to_shade)(const layout *vertices) {
    wide_vec3 sums = {0};
    for (int first = 0; first < vertices->triangle_count; first += LANES / 2) {
        wide_int corners[3];
        find_corners(vertices, (wide_lane_numbers() >> 1) + first, corners);
        for (int stream = 0; stream < STREAM_COUNT; stream++) {
            const wide_vec3 side = wide3_lerp(fetch(vertices, stream, corners[0]),
                                              fetch(vertices, stream, corners[1]), wide_splat(0.3F));
            sums = wide3_add(sums, wide3_lerp(side, fetch(vertices, stream, corners[2]), wide_splat(0.4F)));
        }
    }
    return sum_of(sums);
}
