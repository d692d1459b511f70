#include "raster/intersect.h"

// Sheared so that the line of sight is the z axis, as in Woop, Benthin and Wald's watertight test (2013).
typedef struct sheared {
    double x, y, z;
} sheared;

static double along(const double offset[3], vec3 axis) {
    return offset[0] * (double)axis.x + offset[1] * (double)axis.y + offset[2] * (double)axis.z;
}

static sheared shear(const view *eye, const affine *transform, vec3 corner, const double aside[2]) {
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] =
            (double)vec3_component(transform->x, axis) * (double)corner.x +
            (double)vec3_component(transform->y, axis) * (double)corner.y +
            (double)vec3_component(transform->z, axis) * (double)corner.z +
            ((double)vec3_component(transform->origin, axis) - (double)vec3_component(eye->eye, axis));
    }
    const double z = along(offset, eye->forward);
    const double w = view_is_perspective(eye) ? z : 1;
    return (sheared){along(offset, eye->right) - aside[0] * w, along(offset, eye->down) - aside[1] * w, z};
}

static void nearest_on_rim(const sheared p[3], double weights[3]) {
    double least = INFINITY;
    for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        const double dx = p[to].x - p[from].x;
        const double dy = p[to].y - p[from].y;
        const double foot = -(p[from].x * dx + p[from].y * dy) / (dx * dx + dy * dy);
        const double share = foot > 0 ? (foot < 1 ? foot : 1) : 0;
        const double x = p[from].x + share * dx;
        const double y = p[from].y + share * dy;
        if (from == 0 || x * x + y * y < least) {
            least = x * x + y * y;
            weights[from] = 1 - share;
            weights[to] = share;
            weights[3 - from - to] = 0;
        }
    }
}

triangle_point view_intersect(const view *eye, affine world_from_object, const vec3 corners[3], vec2 place) {
    const double aside[2] = {((double)place.x - (double)eye->center.x) /
                                 ((double)eye->scale * (double)eye->stretch),
                             ((double)place.y - (double)eye->center.y) / (double)eye->scale};
    sheared p[3];
    for (int i = 0; i < 3; i++) {
        p[i] = shear(eye, &world_from_object, corners[i], aside);
    }
    double weights[3] = {p[1].x * p[2].y - p[2].x * p[1].y, p[2].x * p[0].y - p[0].x * p[2].y,
                         p[0].x * p[1].y - p[1].x * p[0].y};
    const double area = weights[0] + weights[1] + weights[2];
    for (int i = 0; i < 3; i++) {
        weights[i] = area != 0 ? weights[i] / area : -1;
    }
    if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0) {
        nearest_on_rim(p, weights);
    }
    return (triangle_point){{(float)weights[0], (float)weights[1], (float)weights[2]},
                            (float)(weights[0] * p[0].z + weights[1] * p[1].z + weights[2] * p[2].z)};
}
