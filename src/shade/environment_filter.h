// Blurring a panorama into an environment map's levels. Light is summed over a quadtree of patches, small
// ones near the lobe and large ones far from it, so every pixel counts once: a sun gives neither noise nor
// ringing.
#ifndef SHADE_ENVIRONMENT_FILTER_H
#define SHADE_ENVIRONMENT_FILTER_H

#include "shade/environment.h"

enum {
    SKY_ROOT_ROWS = 8,
    SKY_MAX_DEPTH = 6,
    SKY_COARSE_DEPTH = 4,
    SKY_COARSE_ROWS = SKY_ROOT_ROWS << SKY_COARSE_DEPTH, // a panorama this small is filtered quickly
    SKY_BLOCK_SIDE = 4, // texels that share one choice of patches, whatever the width of a vector
};

typedef struct sky_patch {
    vec3 direction; // unit, to the centre of its light
    vec3 power;     // radiance times solid angle
    float solid_angle;
} sky_patch;

// Tier n has SKY_ROOT_ROWS << n rows of twice as many patches, laid out as a panorama.
typedef struct sky_tree {
    int depth;
    sky_patch *tiers[SKY_MAX_DEPTH];
} sky_tree;

static inline bool panorama_allocate(panorama *sky, arena *memory, int width, int height, tsr_error *error) {
    *sky = (panorama){width, height, ARENA_NEW(memory, vec3, (size_t)width * (size_t)height, error)};
    return sky->pixels != NULL;
}

// X and Z of the level direction through a column's middle.
static inline vec2 column_bearing(int x, int width) {
    const double angle = 360 * (x + 0.5) / width - 180;
    return (vec2){(float)sin_degrees(angle), (float)-cos_degrees(angle)};
}

typedef struct sky_row {
    float radius, height; // of the circle through its middle
    float solid_angle;    // of one pixel
} sky_row;

static inline sky_row describe_row(const panorama *sky, int y) {
    const double step = 180.0 / sky->height;
    return (sky_row){(float)sin_degrees((y + 0.5) * step), (float)cos_degrees((y + 0.5) * step),
                     (float)((cos_degrees(y * step) - cos_degrees((y + 1) * step)) * 2 * PI / sky->width)};
}

static inline vec3 pixel_direction(sky_row row, vec2 bearing) {
    return (vec3){row.radius * bearing.x, row.height, row.radius * bearing.y};
}

// The map keeps the panorama as its background.
environment_map *environment_from_panorama(const tsr_context *context, arena *memory, panorama background,
                                           bool extracts_sources, tsr_error *error);

// Fills SKY_BLOCK_SIDE rows of a level from `top` down: level 0 from the panorama, the rest from the tree.
KERNEL_DECLARE(void, environment_fill_rows, const environment_map *map, const panorama *sky,
               const sky_tree *tree, int level, int top);

#endif
