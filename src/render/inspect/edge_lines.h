// Edges as lines on the screen. A pixel's coverage comes from its distance to the line, and a line shows
// where it is not behind the plane of the visible triangle. An edge lies in the planes of its own faces at
// any slant, so they cannot fight, and no depth bias lets hidden edges through.
#ifndef RENDER_INSPECT_EDGE_LINES_H
#define RENDER_INSPECT_EDGE_LINES_H

#include "render/inspect/planes.h"
#include "render/request.h"
#include "shade/drawable.h"

enum { MAX_EDGE_LINES = 50 * 1000 * 1000 }; // in view

// Its ends are in pixels, with their nearness as z.
typedef struct edge_line {
    vec3 from, to;
} edge_line;

typedef ARRAY(edge_line) edge_row;

// Starts as {0}.
typedef struct edge_lines {
    edge_row *rows; // for each row of tiles, the lines that touch it
    int row_count;
    size_t count;
    float width;
} edge_lines;

bool edge_lines_prepare(tsr_context *context, const render_request *request, const drawable *drawables,
                        const raster_draw *draws, edge_lines *lines, tsr_error *error);
void edge_lines_free(edge_lines *lines);

// Raises each pixel's coverage to that of the lines which show there.
void edge_lines_draw(const edge_lines *lines, const raster_tile *tile, visible_planes *planes,
                     float coverage[TILE_PIXELS]);

#endif
