// One tile's visibility: for each sample, the nearest triangle so far and its nearness.
#ifndef RASTER_TILE_H
#define RASTER_TILE_H

#include "base/elementary.h"
#include "raster/samples.h"
#include "raster/view.h"

#include <stddef.h>

// A tile is stored as strips four pixels wide, each from top to bottom, so that a vector of any width is a
// compact block of pixels:
//
//     0  1  2  3 | 256 257 ...
//     4  5  6  7 | 260 261 ...
//     8  9 10 11 |
enum {
    TILE_SIDE = 64,
    TILE_PIXELS = TILE_SIDE * TILE_SIDE,
    STRIP_WIDTH = 4,
    STRIP_PIXELS = STRIP_WIDTH * TILE_SIDE,
};

// Also for wide integers.
#define TILE_INDEX(x, y) (((x) >> 2) * STRIP_PIXELS + (y)*STRIP_WIDTH + ((x)&3))
#define TILE_X(index) (((index) >> 8) * STRIP_WIDTH + ((index)&3))
#define TILE_Y(index) (((index) >> 2) & (TILE_SIDE - 1))

#define NO_TRIANGLE INT32_MAX

// Both ends are included.
typedef struct pixel_rectangle {
    int left, top, right, bottom;
} pixel_rectangle;

static inline pixel_rectangle rectangle_empty(void) {
    return (pixel_rectangle){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
}

static inline bool rectangle_is_empty(pixel_rectangle area) {
    return area.left > area.right || area.top > area.bottom;
}

static inline pixel_rectangle rectangle_union(pixel_rectangle a, pixel_rectangle b) {
    return (pixel_rectangle){min_int(a.left, b.left), min_int(a.top, b.top), max_int(a.right, b.right),
                             max_int(a.bottom, b.bottom)};
}

// Planes are an odd number of cache lines apart, so that one pixel's samples do not compete for a cache set.
enum { TILE_PLANE = TILE_PIXELS + 16 };

typedef struct raster_tile {
    _Alignas(64) float nearness[MAX_SAMPLES][TILE_PLANE];
    _Alignas(64) int32_t triangle[MAX_SAMPLES][TILE_PLANE]; // see raster/bins.h for these ids
    const view *view;
    const sample_pattern *samples;
    int x, y;          // of its first pixel in the view
    int width, height; // less than TILE_SIDE at the view's edges

    // Against a nearness n, down to n * tie_factor - tie_offset is too close for the depth test to call.
    float tie_factor, tie_offset;

    // The top of the depth hierarchy: no sample is less near than this. It may lag behind.
    float farthest;
    bool farthest_is_stale;
} raster_tile;

static inline int tiles_across(int pixels) {
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

static inline size_t view_tile_count(const view *eye) {
    return (size_t)tiles_across(eye->width) * (size_t)tiles_across(eye->height);
}

// Points the tile at a place in the view, numbered by rows. Its samples are as they were.
static inline void tile_place(raster_tile *tile, const view *eye, const sample_pattern *samples,
                              size_t index) {
    tile->view = eye;
    tile->samples = samples;
    tile->tie_factor = 1;
    tile->tie_offset = 0;
    tile->x = (int)index % tiles_across(eye->width) * TILE_SIDE;
    tile->y = (int)index / tiles_across(eye->width) * TILE_SIDE;
    tile->width = min_int(TILE_SIDE, eye->width - tile->x);
    tile->height = min_int(TILE_SIDE, eye->height - tile->y);
}

// A window is a rectangle of whole tiles in a view, which are numbered by rows.
static inline size_t window_tile_count(pixel_rectangle window) {
    return (size_t)tiles_across(window.right + 1 - window.left) *
           (size_t)tiles_across(window.bottom + 1 - window.top);
}

static inline size_t window_tile_index(pixel_rectangle window, const raster_tile *tile) {
    const int row = (tile->y - window.top) / TILE_SIDE;
    const int index =
        row * tiles_across(window.right + 1 - window.left) + (tile->x - window.left) / TILE_SIDE;
    return (size_t)index;
}

// tile_place for the window's tile of this number.
static inline void tile_place_in_window(raster_tile *tile, const view *eye, const sample_pattern *samples,
                                        pixel_rectangle window, size_t index) {
    const int columns = tiles_across(window.right + 1 - window.left);
    const int row = window.top / TILE_SIDE + (int)index / columns;
    const int in_view = row * tiles_across(eye->width) + window.left / TILE_SIDE + (int)index % columns;
    tile_place(tile, eye, samples, (size_t)in_view);
}

#endif
