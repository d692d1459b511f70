#include "raster/clip.h"

// Double precision, because a floor's corner may be a million times further away than the near plane.
typedef struct point {
    double x, y, z;
} point;

typedef struct polygon {
    int count;
    point corners[MAX_CLIPPED_CORNERS];
} polygon;

enum { NEAR_PLANE, LEFT_PLANE, RIGHT_PLANE, TOP_PLANE, BOTTOM_PLANE, PLANE_COUNT };

// Not negative on the side that is kept. Exact in sign, so it agrees with the kernel that chose to clip.
static double clearance(const view *eye, int plane, point p) {
    const double band = view_is_perspective(eye) ? GUARD_BAND * p.z : GUARD_BAND;
    const double clearances[PLANE_COUNT] = {p.z - (double)eye->near, band + p.x, band - p.x, band + p.y,
                                            band - p.y};
    return clearances[plane];
}

// Always measured from the inner end, whichever way a triangle walks the edge.
static point crossing(point inner, double inner_clearance, point outer, double outer_clearance) {
    const double share = inner_clearance / (inner_clearance - outer_clearance);
    return (point){inner.x + (outer.x - inner.x) * share, inner.y + (outer.y - inner.y) * share,
                   inner.z + (outer.z - inner.z) * share};
}

// Rounding can dent a sliver so that it crosses a plane more than twice; the extra corners are dropped.
static void append(polygon *shape, point corner) {
    if (shape->count < MAX_CLIPPED_CORNERS) {
        shape->corners[shape->count++] = corner;
    }
}

static polygon clip_to_plane(const view *eye, int plane, const polygon *whole) {
    polygon kept = {0};
    for (int i = 0; i < whole->count; i++) {
        const point from = whole->corners[i];
        const point to = whole->corners[(i + 1) % whole->count];
        const double here = clearance(eye, plane, from);
        const double there = clearance(eye, plane, to);
        if (here >= 0) {
            append(&kept, from);
        }
        if ((here >= 0) != (there >= 0)) {
            append(&kept, here >= 0 ? crossing(from, here, to, there) : crossing(to, there, from, here));
        }
    }
    return kept;
}

// The same operations as for an unclipped corner in raster/patch.simd.c.
static projected_corner project(const view *eye, point p) {
    const float z = max_float((float)p.z, eye->near);
    const float nearness = view_is_perspective(eye) ? 1 / z : -z;
    const float factor = view_is_perspective(eye) ? nearness * SUBPIXELS : SUBPIXELS;
    return (projected_corner){(float)p.x * factor, (float)p.y * factor, nearness};
}

int clip_triangle(const view *eye, const vec3 corners[3], projected_corner result[MAX_CLIPPED_CORNERS]) {
    polygon shape = {0};
    for (int i = 0; i < 3; i++) {
        append(&shape, (point){corners[i].x, corners[i].y, corners[i].z});
    }
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        shape = clip_to_plane(eye, plane, &shape);
    }
    for (int i = 0; i < shape.count; i++) {
        result[i] = project(eye, shape.corners[i]);
    }
    return shape.count;
}

void clip_refine_nearness(const view *eye, const placed_triangle *triangle, projected_corner *corners,
                          int count) {
    const double area = dvec3_length(triangle->across);
    const dvec3 normal = dvec3_scale(triangle->across, area > 0 ? 1 / area : 0);
    const double offset = dvec3_dot(normal, dvec3_subtract(triangle->first, dvec3_from(eye->eye)));
    const double per_subpixel = 1 / ((double)eye->scale * SUBPIXELS);
    const double across = dvec3_dot(normal, dvec3_from(eye->right)) * per_subpixel / (double)eye->stretch;
    const double down = dvec3_dot(normal, dvec3_from(eye->down)) * per_subpixel;
    const double ahead = dvec3_dot(normal, dvec3_from(eye->forward));

    const double size = dvec3_length(triangle->edges[0]) + dvec3_length(triangle->edges[1]);
    const double subpixel = per_subpixel * (view_is_perspective(eye) ? fabs(offset) : 1);
    const double divisor = view_is_perspective(eye) ? offset : ahead;
    if (size * (double)FLT_EPSILON < subpixel ||
        fabs(divisor) <= (view_is_perspective(eye) ? size * 0x1p-30 : 0x1p-20)) {
        return;
    }
    for (int i = 0; i < count; i++) {
        const double aside = across * (double)corners[i].x + down * (double)corners[i].y;
        corners[i].nearness = view_is_perspective(eye) ? max_float((float)((aside + ahead) / offset), FLT_MIN)
                                                       : (float)((aside - offset) / ahead);
    }
}
