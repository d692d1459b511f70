// Gradient noise (Perlin, "An Image Synthesizer") that tiles over the unit square, a row at a time: with v
// fixed, each column of the lattice reduces to a line, and a look-up blends two neighbouring lines.
#ifndef IMAGE_NOISE_SIMD_H
#define IMAGE_NOISE_SIMD_H

#include "base/hash.h"
#include "base/wide_vector.h"

enum { NOISE_MAX_OCTAVES = 6, NOISE_MAX_CELLS = 256 };

// Each octave has twice the cells of the one before, the last at most NOISE_MAX_CELLS, and `gain` times its
// amplitude.
typedef struct noise_shape {
    uint64_t seed;
    int cells, octaves;
    float gain;
} noise_shape;

typedef struct noise_row {
    noise_shape shape;
    float lines[2 * (2 * NOISE_MAX_CELLS + NOISE_MAX_OCTAVES)]; // slope and offset, octave after octave
} noise_row;

static inline vec2 lattice_gradient(uint64_t seed, int x, int y) {
    const uint64_t hash = hash_mix(seed + (uint64_t)(y * NOISE_MAX_CELLS + x));
    return (vec2){(float)(hash & UINT16_MAX) * 0x1p-14F - 2, (float)(hash >> 48) * 0x1p-14F - 2};
}

static inline void noise_begin_row(noise_row *row, noise_shape shape, float v) {
    row->shape = shape;
    float *line = row->lines;
    float amplitude = 1;
    for (int octave = 0; octave < shape.octaves; octave++) {
        const int cells = shape.cells << octave;
        const uint64_t seed = hash_pair(shape.seed, (uint64_t)octave);
        const int top = floor_to_int(v * (float)cells);
        const int bottom = (top + 1) % cells;
        const float down = v * (float)cells - (float)top;
        const float blend = down * down * (3 - 2 * down);
        for (int x = 0; x <= cells; x++) {
            const vec2 above = lattice_gradient(seed, x < cells ? x : 0, top);
            const vec2 below = lattice_gradient(seed, x < cells ? x : 0, bottom);
            *line++ = amplitude * lerp_float(above.x, below.x, blend);
            *line++ = amplitude * lerp_float(above.y * down, below.y * (down - 1), blend);
        }
        amplitude *= shape.gain;
    }
}

// Mostly within +-1, for u in [0, 1).
static inline wide_float noise_at(const noise_row *row, wide_float u) {
    wide_float sum = wide_splat(0);
    const float *lines = row->lines;
    for (int octave = 0; octave < row->shape.octaves; octave++) {
        const int cells = row->shape.cells << octave;
        const wide_int left = wide_floor_int(u * (float)cells);
        const wide_float across = u * (float)cells - wide_from_int(left);
        wide_float pair[4];
        wide_gather_rows(lines, left + left, pair);
        sum += wide_lerp(pair[0] * across + pair[1], pair[2] * (across - 1.0F) + pair[3],
                         across * across * (3.0F - 2.0F * across));
        lines += 2 * (cells + 1);
    }
    return sum;
}

#endif
