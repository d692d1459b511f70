// Where a pixel's samples lie.
#ifndef RASTER_SAMPLES_H
#define RASTER_SAMPLES_H

#include <stdint.h>

enum { MAX_SAMPLES = 16, SAMPLE_GRID = 16 };

// Offsets from the pixel's centre, in 1 / SAMPLE_GRID of a pixel.
typedef struct sample_pattern {
    int count;
    int reach; // the largest offset
    int8_t x[MAX_SAMPLES], y[MAX_SAMPLES];
} sample_pattern;

// The standard pattern of Direct3D and Vulkan for 1, 4, 8 or 16 samples.
const sample_pattern *sample_pattern_for(int count);

#endif
