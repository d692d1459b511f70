// A mesh while it is being simplified. A collapse moves one point onto a neighbour, and touches only the
// points around those two, so threads can work in separate regions.
#ifndef MESH_SIMPLIFY_SURFACE_H
#define MESH_SIMPLIFY_SURFACE_H

#include "mesh/junctions.h"
#include "mesh/simplify.h"
#include "mesh/simplify/quadric.h"

#define NOWHERE UINT32_MAX
#define NO_COLLAPSE FLT_MAX

// A point that starts with more triangles than this stays, and no collapse gives one more.
enum { MAX_RING = 48 };

typedef struct surface_point {
    vec3 position;
    float cost;            // no allowed collapse is known to be cheaper; a squared distance, in mesh sizes
    uint32_t first_corner; // NOWHERE if it is no part of the surface
    uint32_t moved_to;     // NOWHERE until it is collapsed
    bool locked;
    bool inland; // all its neighbours are in its region
} surface_point;

typedef struct surface_corner {
    uint32_t point; // NOWHERE in all corners of a triangle that has gone
    uint32_t vertex;
    uint32_t sibling; // the next corner at the point, or NOWHERE
} surface_corner;

typedef struct collapsible_mesh {
    const mesh *original;
    simplify_options options;
    float turn_cosine;
    float per_size;   // 1 / the longest side of the bounds
    float cost_limit; // on the quadric's mean
    uint32_t triangle_count;
    surface_point *points; // by vertex, as junctions name them
    quadric *quadrics;     // likewise
    uint32_t *charts;      // by vertex: one of the vertices at its point with its UVs and colour
    surface_corner *corners;
} collapsible_mesh;

// The triangles at a point.
typedef struct ring {
    int count;
    uint32_t corners[MAX_RING], next[MAX_RING], previous[MAX_RING];
} ring;

typedef struct collapse {
    uint32_t from, to;
    float cost; // NO_COLLAPSE if none is allowed
    ring leaving, staying;
} collapse;

// No point will be allowed farther than `mean_error`, as a root mean square, from the planes it stands for.
bool surface_create(const tsr_context *context, arena *memory, const mesh *original, simplify_options options,
                    float mean_error, collapsible_mesh *shape, tsr_error *error);

// The triangles that are left, packed.
const mesh *surface_to_mesh(const tsr_context *context, arena *memory, const collapsible_mesh *shape,
                            tsr_error *error);

// Collapses the cheapest edges until `target` triangles are left, or no collapse is allowed.
bool surface_reduce(const tsr_context *context, collapsible_mesh *shape, uint32_t target, tsr_error *error);

// No original point is farther than this from the triangles that are left.
float surface_deviation(const tsr_context *context, const collapsible_mesh *shape);

// False if there are too many. Unlinks the point's corners that have gone.
bool surface_ring(const collapsible_mesh *shape, uint32_t point, ring *around);

static inline vec3 surface_offset(const collapsible_mesh *shape, uint32_t from, uint32_t to) {
    return vec3_scale(vec3_subtract(shape->points[to].position, shape->points[from].position),
                      shape->per_size);
}

float collapse_cost(const collapsible_mesh *shape, uint32_t from, uint32_t to);

// Finds the cheapest collapse that is allowed from an inland point. False if it leads to one that is not
// inland, and so cannot be checked yet.
bool collapse_plan(const collapsible_mesh *shape, uint32_t point, collapse *plan);

// Returns the number of triangles removed. Lowers the costs of the leaving ring's points where they gain an
// edge.
uint32_t collapse_apply(const collapsible_mesh *shape, const collapse *plan);

#endif
