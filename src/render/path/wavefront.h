// Following a batch of paths to their ends. A pool of live paths is traced, sorted by what each has hit,
// shaded in full vectors, and topped up with new ones. A path's random numbers come from its pixel, sample
// and depth alone.
#ifndef RENDER_PATH_WAVEFRONT_H
#define RENDER_PATH_WAVEFRONT_H

#include "render/path/scene.h"

enum {
    BATCH_PIXELS = 256,
    BATCH_SAMPLES = 32,
    POOL_PATHS = 1024,
    POOL_PLANE = POOL_PATHS + MAX_LANES, // a vector may be stored past the last path
    PATH_WORDS = 26,
    HIT_WORDS = 6,
};

typedef enum light_part { LIGHT_DIRECT, LIGHT_INDIRECT, LIGHT_PARTS } light_part;
typedef enum first_hit { FIRST_HIT_NONE, FIRST_HIT_SURFACE, FIRST_HIT_GROUND } first_hit;

typedef struct path_result {
    vec3 light[LIGHT_PARTS];
    first_hit first;
} path_result;

// In place of the light, for a path that ends on the ground.
typedef struct ground_result {
    vec3 sky;                   // behind it, if the panorama is the background
    float arriving, unshadowed; // luminance
} ground_result;

typedef struct path_batch {
    int32_t x[BATCH_PIXELS], y[BATCH_PIXELS];
    int pixel_count, first_sample, sample_count;

    // For each pixel, each sample's.
    path_result results[BATCH_PIXELS * BATCH_SAMPLES];
    ground_result ground[BATCH_PIXELS * BATCH_SAMPLES];

    // Scratch.
    _Alignas(64) int32_t pools[2][PATH_WORDS][POOL_PLANE];
    _Alignas(64) int32_t hits[HIT_WORDS][POOL_PLANE];
    int32_t orders[2][POOL_PLANE];
} path_batch;

KERNEL_DECLARE(void, trace_batch, const path_scene *scene, path_batch *batch);

#endif
