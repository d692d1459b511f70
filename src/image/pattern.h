// The built-in procedural textures. Each one tiles, and has a colour, a normal and a height map that agree.
#ifndef IMAGE_PATTERN_H
#define IMAGE_PATTERN_H

#include "base/context.h"
#include "tessera/image.h"

typedef enum pattern {
    PATTERN_BRICKS,
    PATTERN_COBBLES,
    PATTERN_CHECKER,
    PATTERN_NOISE,
    PATTERN_COUNT
} pattern;

typedef enum pattern_map {
    PATTERN_COLOR,  // 8-bit sRGB
    PATTERN_NORMAL, // 8 bits, green up
    PATTERN_HEIGHT, // 16 bits, white on top
    PATTERN_MAP_COUNT,
} pattern_map;

// The normals are those of the heights when black lies this share of the tile's width below white.
#define PATTERN_DEPTH 0.025F

typedef struct pattern_images {
    tsr_image maps[PATTERN_MAP_COUNT];
} pattern_images;

// Reads "PATTERN/MAP".
bool pattern_parse(const char *name, pattern *kind, pattern_map *map, tsr_error *error);

bool pattern_draw(const tsr_context *context, arena *memory, pattern kind, pattern_images *images,
                  tsr_error *error);

// Normals come second, from the finished heights.
KERNEL_DECLARE(void, pattern_draw_row, pattern kind, const pattern_images *images, int y);
KERNEL_DECLARE(void, pattern_draw_normal_row, const pattern_images *images, int y);

#endif
