// The two ways in which a frame reads vertices, made of the same primitives as raster/patch.simd.c and
// shade/surface.simd.c, over any layout. Each returns a sum, so that layouts can be checked against each
// other.
#ifndef BENCH_LAYOUT_FETCH_H
#define BENCH_LAYOUT_FETCH_H

#include "base/affine.h"
#include "base/kernel.h"

#include <stdint.h>

enum { STREAM_POSITION, STREAM_NORMAL, STREAM_UV, STREAM_TANGENT, STREAM_COUNT };

typedef struct layout {
    int triangle_count;      // a multiple of MAX_LANES
    const uint32_t *indices; // NULL: each triangle has three vertices of its own
    const float *streams[STREAM_COUNT];
    int strides[STREAM_COUNT]; // in floats
} layout;

// Transforms and projects every triangle's corners.
KERNEL_DECLARE(float, fetch_to_rasterize, const layout *vertices, const affine *view_from_object);

// Interpolates every attribute at two points of each triangle, as on a mesh of two pixels a triangle.
KERNEL_DECLARE(float, fetch_to_shade, const layout *vertices);

#endif
