// The corners of a convex region given by planes, for fitting shadow maps to where shadows can be seen.
#ifndef SHADE_SHADOW_POLYTOPE_H
#define SHADE_SHADOW_POLYTOPE_H

#include "raster/view.h"

enum { POLYTOPE_MAX_PLANES = 18 };

// Inside, x * p.x + y * p.y + z * p.z + offset is not negative. (x, y, z) has unit length.
typedef struct half_space {
    double x, y, z, offset;
} half_space;

// Starts as {0}, which is all of space.
typedef struct polytope {
    int count;
    half_space planes[POLYTOPE_MAX_PLANES];
} polytope;

// Keeps the side of the plane through a point that `inward` points to.
void polytope_cut(polytope *region, vec3 through, vec3 inward);

// Keeps what is in a box after a transform. A flat box is given a little thickness.
void polytope_cut_to_box(polytope *region, box bounds, affine world_from_box);

// Keeps what a view shows between two pixel corners, from depth `near` on.
void polytope_cut_to_view(polytope *region, const view *eye, vec2 low, vec2 high, float near);

// Grows `bounds` to hold the bounded region as `eye` sees it: x and y in pixels, z in depth.
void polytope_extend(const polytope *region, const view *eye, box *bounds);

#endif
